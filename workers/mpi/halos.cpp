#include "ridgeline/workers/mpi/halos.hpp"

#include <algorithm>
#include <climits>

namespace ridgeline {
namespace {

constexpr int turns = 3;

template <class T>
MPI_Datatype mpi_type() {
  return std::is_same_v<T, float> ? MPI_FLOAT : MPI_DOUBLE;
}

}  // namespace

template <class T>
Halos<T>::Halos(const World& world, Engine<T>& engine, const Decomposition& blocks, int depth)
    : world_(world), engine_(engine), stored_(blocks.with_halo(blocks.block(world.rank), depth)) {
  const Box block = blocks.block(world.rank);
  const std::vector<Box> own = world.slabs(blocks, world.rank, depth);
  // Two ranks go through the images in the same order, so their messages match.
  for (const Triple& shift : blocks.images()) {
    const Triple back{-shift[0], -shift[1], -shift[2]};
    for (int peer = 0; peer < world.size; ++peer) {
      const Box other = blocks.block(peer);
      if (peer == world.rank && shift == Triple{}) continue;
      // Straight above or below, and with whole rows, both ranks hold a plane's part as one run.
      const bool is_face = blocks.parts()[2] == 1 && stored_.extent(2) == block.extent(2) &&
                           other.first[1] == block.first[1] && shift[1] == 0;
      for (int slab = 0; slab < static_cast<int>(own.size()); ++slab) {
        add(sends_, peer, slab,
            own[slab].intersection(blocks.with_halo(other, depth).shifted(back)), is_face);
      }
      const std::vector<Box> theirs = world.slabs(blocks, peer, depth);
      for (int slab = 0; slab < static_cast<int>(theirs.size()); ++slab) {
        for (Arrivals& arrivals : arrivals_)
          add(arrivals.messages, peer, slab, theirs[slab].shifted(shift).intersection(stored_),
              is_face);
      }
    }
  }
  for (Message& item : sends_) {
    item.first_place = shared_cells_;
    if (item.is_shared) shared_cells_ += item.box.cells();
  }
  if (world.shares_halos) shared_.emplace(world, turns * shared_cells_ * sizeof(T));
}

/// A face goes a plane at a time, whether or not this rank has to stage it: the other may not.
template <class T>
void Halos<T>::add(std::vector<Message>& messages, int peer, int slab, const Box& box,
                   bool is_face) {
  if (world_.shares_halos && world_.local_rank_of(peer)) {
    if (box.cells() > 0) messages.push_back({peer, slab, box, nullptr, true});
    return;
  }
  const std::int64_t planes = is_face ? 1 : box.extent(0);
  for (Box part = box; part.cells() > 0; part.first[0] += planes, part.last[0] = box.last[0]) {
    part.last[0] = part.first[0] + planes;
    if (part.cells() > INT_MAX)
      throw std::runtime_error("a halo has over 2^31 cells; use more ranks");
    const bool in_place = is_face && world_.reaches_device();
    messages.push_back({peer, slab, part, in_place ? nullptr : buffer_for(part.cells())});
  }
}

/// Where MPI cannot reach a GPU, its kernels pack into pinned memory and unpack from there. Those
/// copies are then queued like any other work, and nothing waits for them alone.
template <class T>
std::shared_ptr<T> Halos<T>::buffer_for(std::int64_t cells) const {
  if (!world_.reaches_device()) {
    return std::static_pointer_cast<T>(
        world_.device->mover()->allocate(cells * sizeof(T), HostMemory::pinned));
  }
  const std::shared_ptr<Array<T>> array = engine_.allocate("ridgeline::halo", cells);
  return {array, array->data()};
}

template <class T>
T* Halos<T>::packed(const Message& item, int sender) const {
  return item.is_shared ? static_cast<T*>(shared_->part_of(sender)) + item.place
                        : item.packed.get();
}

/// `call` is MPI_Isend or MPI_Irecv.
template <class T>
template <class Start>
void Halos<T>::start(const Start& call, Message& item, T* grid) const {
  if (item.is_shared) {
    call(&item.place, 1, MPI_INT64_T, item.peer, item.slab, MPI_COMM_WORLD, &item.request);
  } else {
    call(item.packed ? item.packed.get() : grid + stored_.offset(item.box.first),
         static_cast<int>(item.box.cells()), mpi_type<T>(), item.peer, item.slab, MPI_COMM_WORLD,
         &item.request);
  }
}

template <class T>
void Halos<T>::expect(T* grid) {
  newest_ = 1 - newest_;
  turn_ = (turn_ + 1) % turns;
  Arrivals& arrivals = arrivals_.at(newest_);
  arrivals.grid = grid;
  for (Message& item : arrivals.messages) {
    item.arrived = false;
    start(MPI_Irecv, item, grid);
  }
}

template <class T>
void Halos<T>::send(int slab, T* grid) {
  for (Message& item : sends_) {
    if (item.slab != slab) continue;
    MPI_Wait(&item.request, MPI_STATUS_IGNORE);
    item.place = turn_ * shared_cells_ + item.first_place;
    if (T* const cells = packed(item, world_.rank))
      engine_.copy({cells, item.box, item.box}, {grid, stored_, item.box});
  }
  // While a GPU works on this slab, the host is free to see the earlier ones off.
  if (world_.backend.is_gpu()) finish_sending();
  make_progress();
  if (std::none_of(sends_.begin(), sends_.end(),
                   [&](const Message& item) { return item.slab == slab; }))
    return;
  world_.device->fence();
  if (shared_) shared_->synchronise();
  for (Message& item : sends_) {
    if (item.slab == slab) start(MPI_Isend, item, grid);
  }
  if (!world_.overlaps) finish_sending();
}

/// Most libraries start a large transfer only from within a call.
template <class T>
void Halos<T>::make_progress() {
  for (Arrivals& arrivals : arrivals_) {
    for (Message& item : arrivals.messages) {
      int done = 0;
      if (item.request != MPI_REQUEST_NULL) MPI_Test(&item.request, &done, MPI_STATUS_IGNORE);
    }
  }
}

template <class T>
void Halos<T>::await(const Box& box) {
  Arrivals& arrivals = arrivals_.at(oldest_);
  for (Message& item : arrivals.messages) {
    if (item.arrived || item.box.intersection(box).cells() == 0) continue;
    MPI_Wait(&item.request, MPI_STATUS_IGNORE);
    item.arrived = true;
    if (item.is_shared) shared_->synchronise();
    if (T* const cells = packed(item, item.peer))
      engine_.copy({arrivals.grid, stored_, item.box}, {cells, item.box, item.box});
  }
}

template <class T>
void Halos<T>::finish_sending() {
  for (Message& item : sends_) MPI_Wait(&item.request, MPI_STATUS_IGNORE);
}

template class Halos<float>;
template class Halos<double>;

}  // namespace ridgeline
