// One rank's share of a diffusion solve: the written-once kernel on its block, between exchanges of
// halos as deep as the steps that a pass fuses.
#pragma once

#include <optional>

#include "ridgeline/workers/mpi/halos.hpp"
#include "ridgeline/workers/tasks/medium.hpp"

namespace ridgeline {

template <class T>
class BlockSolver {
 public:
  /// Every rank must make one at the same time. An empty `shape` picks. Throws, before it reads a
  /// field, unless those fit in memory beside the caller's `grids`.
  BlockSolver(const World& world, Engine<T>& engine, const Task& task, const std::string& shape,
              int grids)
      : engine_(engine),
        sharers_(world.device_sharers),
        blocks_(Decomposition(as_triple(task.shape), world.size, world.grid).between(task.walls)),
        mapping_(task.medium_fields() == 0 ? agreed_mapping(task.steps, shape) : Mapping{}),
        own_(blocks_.block(world.rank)),
        stored_(blocks_.with_halo(own_, depth())),
        slabs_(world.slabs(blocks_, world.rank, depth())),
        halos_(world, engine, blocks_, depth()) {
    world.require_room(cells() * (grids + task.medium_fields()) * std::int64_t{sizeof(T)});
    terms_ = medium_.emplace(task, engine, stored_).terms();
    terms_.walls = blocks_.walls_of(stored_, task.walls);
  }

  const Mapping& mapping() const { return mapping_; }
  const Decomposition& decomposition() const { return blocks_; }
  /// Of one grid, with its halos.
  std::int64_t cells() const { return stored_.cells(); }
  template <class Value>
  Region<Value> own_cells(Value* grid) const {
    return {grid, stored_, own_};
  }

  void set_time_step(double dt) { terms_.parameters.dt = dt; }

  /// Passes go from `in` to `first`, and then between that and `second`, which may be `in`.
  /// Returns the grid that holds the result.
  T* advance(T* in, T* first, T* second, std::int64_t steps) {
    const auto count = static_cast<int>(slabs_.size());
    halos_.expect(in);
    for (int slab = 0; slab < count; ++slab) halos_.send(slab, in);
    for (std::int64_t left = (steps + depth() - 1) / depth(); left > 0; --left) {
      const auto fused = static_cast<int>(std::min<std::int64_t>(steps, depth()));
      if (left > 1) halos_.expect(first);
      for (int slab = 0; slab < count; ++slab) {
        halos_.await(blocks_.with_halo(slabs_[slab], depth()));
        engine_.diffuse_block(in, {first, stored_, slabs_[slab]}, terms_, fused, mapping_.shape,
                              sharers_);
        if (left > 1) halos_.send(slab, first);
      }
      halos_.next_pass();
      steps -= fused;
      in = first;
      std::swap(first, second);
    }
    halos_.finish_sending();
    return in;
  }

 private:
  int depth() const { return mapping_.fused_steps; }

  /// Machines may have tuned differently, so rank 0 decides.
  Mapping agreed_mapping(std::int64_t steps, const std::string& shape) const {
    steps = std::max<std::int64_t>(steps, 1);
    for (const std::int64_t extent : blocks_.extents()) {
      if (extent > 1) steps = std::min(steps, extent);
    }
    // With its halos, a block is flat only if the whole grid is.
    const Triple largest = blocks_.with_halo(blocks_.block(0), 1).extents();
    return engine_.plan_block(largest, steps,
                              broadcast(engine_.plan_block(largest, steps, shape).shape));
  }

  Engine<T>& engine_;
  int sharers_;
  Decomposition blocks_;
  Mapping mapping_;
  Box own_, stored_;
  std::vector<Box> slabs_;
  Halos<T> halos_;
  std::optional<LoadedMedium<T>> medium_;
  HeatTerms<T> terms_{};
};

}  // namespace ridgeline
