// MPI's start and end, and the calls that are only timed.
#include <cstdlib>
#include <tuple>

#include "ridgeline/trace/record/mpi_call.hpp"

namespace ridgeline::trace {
namespace {

/// The type of one of a function's parameters, so that a wrapper need not spell them out.
template <int Position, class... Parameters>
std::tuple_element_t<Position, std::tuple<Parameters...>> parameter(int (*function)(Parameters...));

/// The tracer sends no message of its own, so a rank that is not traced cannot hang the others.
int note_start(int status) {
  if (status != MPI_SUCCESS) return status;
  int rank = 0;
  int ranks = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::string job;
  for (const char* name : {"PMIX_NAMESPACE", "PMI_KVSNAME", "SLURM_STEP_ID"}) {
    if (const char* value = std::getenv(name); value != nullptr && job.empty()) job = value;
  }
  edit_header([&](Header& header) {
    header.rank = rank;
    header.ranks = ranks;
    header.job = std::hash<std::string>()(job);
    header.mpi_start = now();
  });
  return status;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PARAMETER(f, n) decltype(parameter<n>(f)) a##n
#define ARGUMENT(f, n) a##n
#define EACH_1(item, f) item(f, 0)
#define EACH_2(item, f) EACH_1(item, f), item(f, 1)
#define EACH_3(item, f) EACH_2(item, f), item(f, 2)
#define EACH_4(item, f) EACH_3(item, f), item(f, 3)
#define EACH_5(item, f) EACH_4(item, f), item(f, 4)
#define EACH_6(item, f) EACH_5(item, f), item(f, 5)
#define EACH_7(item, f) EACH_6(item, f), item(f, 6)
#define EACH_8(item, f) EACH_7(item, f), item(f, 7)
#define EACH_9(item, f) EACH_8(item, f), item(f, 8)
#define EACH_10(item, f) EACH_9(item, f), item(f, 9)
#define TIMED(name, count)                                          \
  extern "C" int MPI_##name(EACH_##count(PARAMETER, PMPI_##name)) { \
    const Call call("MPI_" #name);                                  \
    return PMPI_##name(EACH_##count(ARGUMENT, _));                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
TIMED(Bcast, 5) TIMED(Reduce, 7) TIMED(Scan, 6) TIMED(Exscan, 6)
TIMED(Gather, 8) TIMED(Gatherv, 9) TIMED(Scatter, 8) TIMED(Scatterv, 9)
TIMED(Allgather, 7) TIMED(Allgatherv, 8) TIMED(Alltoall, 7) TIMED(Alltoallv, 9) TIMED(Alltoallw, 9)
TIMED(Reduce_scatter, 6) TIMED(Reduce_scatter_block, 6)
TIMED(Ibarrier, 2) TIMED(Ibcast, 6) TIMED(Ireduce, 8) TIMED(Iallreduce, 7) TIMED(Igather, 9)
TIMED(Iscatter, 9) TIMED(Iallgather, 8) TIMED(Iallgatherv, 9) TIMED(Ialltoall, 8) TIMED(Ialltoallv, 10)
TIMED(Neighbor_allgather, 7) TIMED(Neighbor_alltoall, 7) TIMED(Neighbor_alltoallv, 9)
TIMED(Neighbor_alltoallw, 9)
TIMED(Probe, 4) TIMED(Iprobe, 5)
TIMED(Comm_dup, 2) TIMED(Comm_split, 4) TIMED(Comm_split_type, 5) TIMED(Comm_create, 3)
TIMED(Cart_create, 6)
TIMED(Put, 8) TIMED(Get, 8) TIMED(Accumulate, 9) TIMED(Win_create, 6) TIMED(Win_fence, 2)
TIMED(Win_lock, 4) TIMED(Win_unlock, 2) TIMED(Win_flush, 2) TIMED(Win_complete, 1) TIMED(Win_wait, 1)
TIMED(File_open, 5) TIMED(File_close, 1) TIMED(File_read, 5) TIMED(File_write, 5)
TIMED(File_read_all, 5) TIMED(File_write_all, 5) TIMED(File_read_at, 6) TIMED(File_write_at, 6)
TIMED(File_read_at_all, 6) TIMED(File_write_at_all, 6)

extern "C" {
  // clang-format on

  int MPI_Init(int* count, char*** arguments) {
    const Call call("MPI_Init");
    return note_start(PMPI_Init(count, arguments));
  }

  int MPI_Init_thread(int* count, char*** arguments, int required, int* provided) {
    const Call call("MPI_Init_thread");
    return note_start(PMPI_Init_thread(count, arguments, required, provided));
  }

  int MPI_Finalize() {
    edit_header([](Header& header) { header.mpi_end = now(); });
    const Call call("MPI_Finalize");
    return PMPI_Finalize();
  }

  int MPI_Barrier(MPI_Comm ranks) {
    const Call call("MPI_Barrier");
    if (ranks == MPI_COMM_WORLD) call.joins_all_ranks();
    return PMPI_Barrier(ranks);
  }

  int MPI_Allreduce(const void* own, void* result, int count, MPI_Datatype type, MPI_Op operation,
                    MPI_Comm ranks) {
    const Call call("MPI_Allreduce");
    if (ranks == MPI_COMM_WORLD && count > 0) call.joins_all_ranks();
    return PMPI_Allreduce(own, result, count, type, operation, ranks);
  }

}  // extern "C"

}  // namespace ridgeline::trace
