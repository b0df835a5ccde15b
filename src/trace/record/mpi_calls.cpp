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

#include "ridgeline/trace/record/mpi_calls.inc"

}  // namespace ridgeline::trace
