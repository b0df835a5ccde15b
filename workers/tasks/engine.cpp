#include "ridgeline/workers/tasks/engine.hpp"

#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/workloads/multiply.hpp"

namespace ridgeline {

template <class Space, class T>
class BufferArray final : public Array<T> {
 public:
  /// A CPU's threads touch the pages first, so that they spread over the threads' memories.
  BufferArray(const std::string& label, std::int64_t count) : buffer_(label, count) {
    buffer_.poison();
  }
  T* data() const override { return buffer_.data(); }
  T* host() override { return buffer_.host(); }
  void upload() override { buffer_.upload(); }
  void download() override { buffer_.download(); }
  void poison() override { buffer_.poison(); }

 private:
  Buffer<Space, T> buffer_;
};

template <class T>
struct CopyRows {
  detail::StepOperands<T> grids;

  void operator()(Index row) const {
    const auto& [from, to, n, rates] = grids;
    std::copy_n(from.row(row / n.y, row % n.y), n.x, to.row(row / n.y, row % n.y));
  }
};

template <class Space, class T>
class KokkosEngine final : public Engine<T> {
 public:
  std::unique_ptr<Array<T>> allocate(const std::string& label, std::int64_t count) override {
    return std::make_unique<BufferArray<Space, T>>(label, count);
  }

  void multiply(const MatmulArguments<T>& operands, std::array<bool, 2> shared,
                const std::string& variant) override {
    const MatmulVariant kind = variant == "naive"          ? MatmulVariant::naive
                               : variant == "interchanged" ? MatmulVariant::interchanged
                               : variant == "generic"      ? MatmulVariant::generic
                               : variant == "tf32x3"       ? MatmulVariant::tf32x3
                               : variant == "f16x3"        ? MatmulVariant::f16x3
                                                           : MatmulVariant::tuned;
    ridgeline::multiply(space_, operands, {kind}, workspace_, shared);
  }

  void diffuse(T* field, const Triple& extents, const DiffusionParameters& parameters,
               std::int64_t steps, const std::string& variant) override {
    const DiffusionVariant kind = variant == "naive"         ? DiffusionVariant::naive
                                  : variant == "generic"     ? DiffusionVariant::generic
                                  : variant == "single-step" ? DiffusionVariant::single_step
                                                             : DiffusionVariant::tuned;
    const Dense<T***> view(field, extents[0], extents[1], extents[2]);
    diffusion(space_, view, view, parameters, steps, {kind}, workspace_);
  }

  Mapping plan_block(const Triple& extents, std::int64_t steps, const std::string& shape) override {
    const detail::GridExtents n = grid_extents(extents);
    const auto enough = static_cast<int>(lesser<Index>(steps, 48));
    return detail::run_window<Traits<Space>, T>(space_, {{}, {}, n, {}}, {0, n.y, 0, n.z}, enough,
                                                shape);
  }

  void diffuse_block(const T* in, const Region<T>& out, const DiffusionParameters& parameters,
                     int steps, const std::string& shape, int sharers) override {
    const Triple extents = out.held.extents();
    const detail::GridExtents n = grid_extents(extents);
    const auto rate = [&](int axis) {
      return static_cast<T>(rate_along(parameters, axis, extents[axis]));
    };
    const auto at = [&](const Triple& cell, int axis) {
      return static_cast<int>(cell[axis] - out.held.first[axis]);
    };
    detail::run_window<Traits<Space>, T>(space_,
                                         {detail::dense_grid(in, n),
                                          detail::dense_grid(out.data, n),
                                          n,
                                          {rate(2), rate(1), rate(0)}},
                                         {at(out.box.first, 1), at(out.box.last, 1),
                                          at(out.box.first, 0), at(out.box.last, 0), sharers},
                                         steps, shape);
  }

  void copy(const Region<T>& to, const Region<T>& from) override {
    const auto grid = [](const Region<T>& region) {
      return detail::dense_grid(region.row(region.box.first[0], region.box.first[1]),
                                grid_extents(region.held.extents()));
    };
    const detail::StepOperands<T> operands{
        grid(from).read_only(), grid(to), grid_extents(to.box.extents()), {}};
    if constexpr (Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible) {
      Kokkos::parallel_for(
          "ridgeline::halo::copy",
          Kokkos::RangePolicy<Space>(space_, 0, Index{operands.extents.z} * operands.extents.y),
          CopyRows<T>{operands});
    } else {
      detail::copy_grid(space_, operands);
    }
  }

 private:
  static detail::GridExtents grid_extents(const Triple& extents) {
    return {static_cast<int>(extents[2]), static_cast<int>(extents[1]),
            static_cast<int>(extents[0])};
  }

  template <class Data>
  using Dense = Kokkos::View<Data, Kokkos::LayoutRight, typename Space::memory_space,
                             Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  Space space_;
  Workspace<Space> workspace_;
};

std::vector<EngineFacts> engine_facts() {
  std::vector<EngineFacts> list;
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    list.push_back({Traits<Space>::name, !is_host_space<Space>, diffusion_shapes<Space, float>(),
                    diffusion_shapes<Space, double>()});
  });
  return list;
}

template <class T>
std::unique_ptr<Engine<T>> make_engine(const std::string& backend) {
  std::unique_ptr<Engine<T>> engine;
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    if (backend == Traits<Space>::name) engine = std::make_unique<KokkosEngine<Space, T>>();
  });
  return engine;
}

template std::unique_ptr<Engine<float>> make_engine(const std::string&);
template std::unique_ptr<Engine<double>> make_engine(const std::string&);

}  // namespace ridgeline
