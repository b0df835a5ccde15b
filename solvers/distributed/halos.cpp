#include "ridgeline/solvers/distributed/halos.hpp"

#include <climits>

namespace ridgeline {
namespace {

template <class T>
MPI_Datatype mpi_type() {
  return std::is_same_v<T, float> ? MPI_FLOAT : MPI_DOUBLE;
}

}  // namespace

template <class T>
Halos<T>::Halos(const World& world, Engine<T>& engine, const Decomposition& blocks, int depth)
    : world_(world), engine_(engine), held_(blocks.with_halo(blocks.block(world.rank), depth)) {
  const bool whole_planes = blocks.parts()[1] * blocks.parts()[2] == 1 && world.reaches_device();
  const std::vector<Box> own = blocks.slabs(world.rank, depth);
  for (int peer = 0; peer < world.size; ++peer) {
    if (peer == world.rank || blocks.block(peer).intersection(held_).cells() == 0) continue;
    const Box wanted = blocks.with_halo(blocks.block(peer), depth);
    for (int slab = 0; slab < static_cast<int>(own.size()); ++slab) {
      const Box box = own[slab].intersection(wanted);
      if (box.cells() > 0) sends_.push_back(message(peer, slab, box, whole_planes));
    }
    const std::vector<Box> theirs = blocks.slabs(peer, depth);
    for (int slab = 0; slab < static_cast<int>(theirs.size()); ++slab) {
      const Box box = theirs[slab].intersection(held_);
      if (box.cells() == 0) continue;
      for (Arrivals& arrivals : arrivals_)
        arrivals.messages.push_back(message(peer, slab, box, whole_planes));
    }
  }
}

template <class T>
typename Halos<T>::Message Halos<T>::message(int peer, int slab, const Box& box,
                                             bool may_stay_in_place) {
  if (box.cells() > INT_MAX) throw std::runtime_error("a halo has over 2^31 cells; use more ranks");
  return {peer, slab, box,
          may_stay_in_place ? nullptr : engine_.allocate("ridgeline::halo", box.cells())};
}

template <class T>
T* Halos<T>::address(Message& item, T* grid) const {
  if (!item.packed) return grid + held_.offset(item.box.first);
  return world_.reaches_device() ? item.packed->data() : item.packed->host();
}

template <class T>
void Halos<T>::expect(T* grid) {
  newest_ = 1 - newest_;
  Arrivals& arrivals = arrivals_.at(newest_);
  arrivals.grid = grid;
  for (Message& item : arrivals.messages) {
    item.arrived = false;
    MPI_Irecv(address(item, grid), static_cast<int>(item.box.cells()), mpi_type<T>(), item.peer,
              item.slab, MPI_COMM_WORLD, &item.request);
  }
}

template <class T>
void Halos<T>::send(int slab, T* grid) {
  for (Message& item : sends_) {
    if (item.slab != slab) continue;
    MPI_Wait(&item.request, MPI_STATUS_IGNORE);
    if (item.packed)
      engine_.copy({item.packed->data(), item.box, item.box}, {grid, held_, item.box});
  }
  make_progress();
  world_.device->fence();
  for (Message& item : sends_) {
    if (item.slab != slab) continue;
    if (!world_.reaches_device()) item.packed->download();
    MPI_Isend(address(item, grid), static_cast<int>(item.box.cells()), mpi_type<T>(), item.peer,
              item.slab, MPI_COMM_WORLD, &item.request);
  }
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
    if (!world_.reaches_device()) item.packed->upload();
    if (item.packed)
      engine_.copy({arrivals.grid, held_, item.box}, {item.packed->data(), item.box, item.box});
  }
}

template <class T>
void Halos<T>::finish_sending() {
  for (Message& item : sends_) MPI_Wait(&item.request, MPI_STATUS_IGNORE);
}

template class Halos<float>;
template class Halos<double>;

}  // namespace ridgeline
