// The messages that fill a block's halos. One goes from each slab of a block to each rank whose
// halo it meets, so edges, corners and blocks thinner than a halo need no cases of their own.
//
// Within a machine the cells may stay in the sender's shared memory, and a message then holds only
// their place. Exchanges take three places in turn. A rank that has all of exchange n + 1 knows
// that its neighbours have read exchange n, and it has that before it writes exchange n + 3.
#pragma once

#include "ridgeline/core/decomposition.hpp"
#include "ridgeline/workers/mpi/shared_memory.hpp"
#include "ridgeline/workers/tasks/engine.hpp"

namespace ridgeline {

template <class T>
class Halos {
 public:
  Halos(const World& world, Engine<T>& engine, const Decomposition& blocks, int depth);

  /// Gets ready to receive the halos of `grid`. Those of the grid before it may still be awaited.
  void expect(T* grid);
  /// Sends what others need of a slab of `grid`, once the work queued on it is done.
  void send(int slab, T* grid);
  /// Waits until the cells of `box` are in the grid that was expected first.
  void await(const Box& box);
  /// Ends a pass, all of whose halos have been awaited.
  void next_pass() { oldest_ = 1 - oldest_; }
  void finish_sending();

 private:
  struct Message {
    int peer, slab;
    Box box;
    std::shared_ptr<T> packed{};  // null if it is shared, or one run of the grid's own memory
    bool is_shared = false;
    std::int64_t first_place = 0, place = 0;  // if so, in the sender's memory
    MPI_Request request = MPI_REQUEST_NULL;
    bool arrived = true;
  };
  struct Arrivals {
    T* grid = nullptr;
    std::vector<Message> messages;
  };

  void add(std::vector<Message>& messages, int peer, int slab, const Box& box, bool is_face);
  std::shared_ptr<T> buffer_for(std::int64_t cells) const;
  T* packed(const Message& item, int sender) const;
  template <class Start>
  void start(const Start& call, Message& item, T* grid) const;
  void make_progress();

  const World& world_;
  Engine<T>& engine_;
  Box stored_;
  std::vector<Message> sends_;
  std::array<Arrivals, 2> arrivals_;
  std::optional<SharedMemory> shared_;
  std::int64_t shared_cells_ = 0;  // of one exchange
  int turn_ = 0;
  int oldest_ = 0, newest_ = 1;
};

}  // namespace ridgeline
