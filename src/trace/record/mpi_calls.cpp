// MPI's start and end, and the calls that are only timed: all others that can wait.
#include <cstdlib>

#include "ridgeline/trace/record/mpi_call.hpp"
#include "ridgeline/trace/record/mpi_ledger.hpp"

namespace ridgeline::trace {
namespace {

/// The tracer sends no message of its own, so a rank that is not traced cannot hang the others.
void note_start(MPI_Group world) {
  set_world(world);
  int rank = 0;
  int ranks = 0;
  PMPI_Group_rank(world, &rank);
  PMPI_Group_size(world, &ranks);
  std::string job;
  for (const char* name : {"PMIX_NAMESPACE", "PMI_KVSNAME", "SLURM_STEP_ID"}) {
    if (const char* value = std::getenv(name); value != nullptr && job.empty()) job = value;
  }
  edit_header([&](Header& header) {
    header.rank = rank;
    header.ranks = ranks;
    header.job = std::hash<std::string>()(job);
    if (header.mpi_start == 0) header.mpi_start = now();
  });
}

const auto timed = [](const char* name, auto* call, auto... arguments) {
  const Call span(name);
  return call(arguments...);
};

const auto starting = [](const char* name, auto* call, auto... arguments) {
  const Call span(name);
  const int result = call(arguments...);
  if (MPI_Group world = MPI_GROUP_NULL;
      result == MPI_SUCCESS && PMPI_Comm_group(MPI_COMM_WORLD, &world) == MPI_SUCCESS)
    note_start(world);
  return result;
};

const auto ending = [](const char* name, auto* call, auto... arguments) {
  edit_header([](Header& header) { header.mpi_end = now(); });
  set_world(MPI_GROUP_NULL);
  return timed(name, call, arguments...);
};

const auto barrier = [](const char* name, auto* call, MPI_Comm ranks) {
  const Call span(name);
  if (ranks == MPI_COMM_WORLD) span.joins_all_ranks();
  return call(ranks);
};

const auto all_reduce = [](const char* name, auto* call, const void* own, void* result, auto count,
                           MPI_Datatype type, MPI_Op operation, MPI_Comm ranks) {
  const Call span(name);
  if (ranks == MPI_COMM_WORLD && count > 0) span.joins_all_ranks();
  return call(own, result, count, type, operation, ranks);
};

#if MPI_VERSION >= 4
// A program with sessions alone has no MPI_COMM_WORLD. Its first session stands for that.
MPI_Session first_session = MPI_SESSION_NULL;

const auto opening = [](const char* name, auto* call, MPI_Info hints, MPI_Errhandler handler,
                        MPI_Session* session) {
  const Call span(name);
  const int result = call(hints, handler, session);
  MPI_Group world = MPI_GROUP_NULL;
  if (result == MPI_SUCCESS && !has_world() &&
      PMPI_Group_from_session_pset(*session, "mpi://WORLD", &world) == MPI_SUCCESS) {
    first_session = *session;
    note_start(world);
  }
  return result;
};

const auto closing = [](const char* name, auto* call, MPI_Session* session) {
  return *session == first_session ? ending(name, call, session) : timed(name, call, session);
};
#endif

}  // namespace

// clang-format off
WRAP(Init, 2, starting) WRAP(Init_thread, 4, starting) WRAP(Finalize, 0, ending)
WRAP(Barrier, 1, barrier) WRAP_LARGE(Allreduce, 6, all_reduce)
#if MPI_VERSION >= 4
WRAP(Session_init, 3, opening) WRAP(Session_finalize, 1, closing)
WRAP(Comm_create_from_group, 5, timed) WRAP(Intercomm_create_from_groups, 8, timed)
#endif

WRAP_LARGE(Bcast, 5, timed) WRAP_LARGE(Reduce, 7, timed) WRAP_LARGE(Scan, 6, timed)
WRAP_LARGE(Exscan, 6, timed) WRAP_LARGE(Gather, 8, timed) WRAP_LARGE(Gatherv, 9, timed)
WRAP_LARGE(Scatter, 8, timed) WRAP_LARGE(Scatterv, 9, timed) WRAP_LARGE(Allgather, 7, timed)
WRAP_LARGE(Allgatherv, 8, timed) WRAP_LARGE(Alltoall, 7, timed) WRAP_LARGE(Alltoallv, 9, timed)
WRAP_LARGE(Alltoallw, 9, timed) WRAP_LARGE(Reduce_scatter, 6, timed)
WRAP_LARGE(Reduce_scatter_block, 6, timed) WRAP_LARGE(Ibcast, 6, timed)
WRAP_LARGE(Ireduce, 8, timed) WRAP_LARGE(Iallreduce, 7, timed) WRAP_LARGE(Igather, 9, timed)
WRAP_LARGE(Igatherv, 10, timed) WRAP_LARGE(Iscatter, 9, timed) WRAP_LARGE(Iscatterv, 10, timed)
WRAP_LARGE(Iallgather, 8, timed) WRAP_LARGE(Iallgatherv, 9, timed) WRAP_LARGE(Ialltoall, 8, timed)
WRAP_LARGE(Ialltoallv, 10, timed) WRAP_LARGE(Neighbor_allgather, 7, timed)
WRAP_LARGE(Neighbor_allgatherv, 8, timed) WRAP_LARGE(Neighbor_alltoall, 7, timed)
WRAP_LARGE(Neighbor_alltoallv, 9, timed) WRAP_LARGE(Neighbor_alltoallw, 9, timed)
WRAP_LARGE(Mrecv, 5, timed) WRAP_LARGE(Buffer_detach, 2, timed)
WRAP(Ibarrier, 2, timed) WRAP(Probe, 4, timed)

WRAP(Comm_dup, 2, timed) WRAP(Comm_dup_with_info, 3, timed) WRAP(Comm_split, 4, timed)
WRAP(Comm_split_type, 5, timed) WRAP(Comm_create, 3, timed) WRAP(Comm_create_group, 4, timed)
WRAP(Comm_free, 1, timed) WRAP(Comm_disconnect, 1, timed) WRAP(Comm_spawn, 8, timed)
WRAP(Comm_spawn_multiple, 9, timed) WRAP(Comm_accept, 5, timed) WRAP(Comm_connect, 5, timed)
WRAP(Comm_join, 2, timed) WRAP(Intercomm_create, 6, timed) WRAP(Intercomm_merge, 3, timed)
WRAP(Cart_create, 6, timed) WRAP(Cart_sub, 3, timed) WRAP(Graph_create, 6, timed)
WRAP(Dist_graph_create, 9, timed) WRAP(Dist_graph_create_adjacent, 10, timed)

WRAP_LARGE(Put, 8, timed) WRAP_LARGE(Get, 8, timed) WRAP_LARGE(Accumulate, 9, timed)
WRAP_LARGE(Get_accumulate, 12, timed) WRAP_LARGE(Rput, 9, timed) WRAP_LARGE(Rget, 9, timed)
WRAP_LARGE(Raccumulate, 10, timed) WRAP_LARGE(Rget_accumulate, 13, timed)
WRAP_LARGE(Win_create, 6, timed) WRAP_LARGE(Win_allocate, 6, timed)
WRAP_LARGE(Win_allocate_shared, 6, timed)
WRAP(Fetch_and_op, 7, timed) WRAP(Compare_and_swap, 7, timed) WRAP(Win_create_dynamic, 3, timed)
WRAP(Win_free, 1, timed) WRAP(Win_fence, 2, timed) WRAP(Win_start, 3, timed)
WRAP(Win_post, 3, timed) WRAP(Win_complete, 1, timed) WRAP(Win_wait, 1, timed)
WRAP(Win_lock, 4, timed) WRAP(Win_lock_all, 2, timed) WRAP(Win_unlock, 2, timed)
WRAP(Win_unlock_all, 1, timed) WRAP(Win_flush, 2, timed) WRAP(Win_flush_all, 1, timed)
WRAP(Win_flush_local, 2, timed) WRAP(Win_flush_local_all, 1, timed)

WRAP(File_open, 5, timed) WRAP(File_close, 1, timed) WRAP(File_sync, 1, timed)
WRAP(File_set_view, 6, timed) WRAP(File_set_size, 2, timed) WRAP(File_preallocate, 2, timed)
WRAP(File_seek_shared, 3, timed) WRAP(File_read_all_end, 3, timed)
WRAP(File_write_all_end, 3, timed) WRAP(File_read_at_all_end, 3, timed)
WRAP(File_write_at_all_end, 3, timed) WRAP(File_read_ordered_end, 3, timed)
WRAP(File_write_ordered_end, 3, timed)
WRAP_LARGE(File_read, 5, timed) WRAP_LARGE(File_read_all, 5, timed)
WRAP_LARGE(File_read_at, 6, timed) WRAP_LARGE(File_read_at_all, 6, timed)
WRAP_LARGE(File_read_shared, 5, timed) WRAP_LARGE(File_read_ordered, 5, timed)
WRAP_LARGE(File_read_all_begin, 4, timed) WRAP_LARGE(File_read_at_all_begin, 5, timed)
WRAP_LARGE(File_read_ordered_begin, 4, timed) WRAP_LARGE(File_write, 5, timed)
WRAP_LARGE(File_write_all, 5, timed) WRAP_LARGE(File_write_at, 6, timed)
WRAP_LARGE(File_write_at_all, 6, timed) WRAP_LARGE(File_write_shared, 5, timed)
WRAP_LARGE(File_write_ordered, 5, timed) WRAP_LARGE(File_write_all_begin, 4, timed)
WRAP_LARGE(File_write_at_all_begin, 5, timed) WRAP_LARGE(File_write_ordered_begin, 4, timed)
// clang-format on

}  // namespace ridgeline::trace
