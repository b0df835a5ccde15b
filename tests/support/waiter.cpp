// An MPI program for two ranks, which waits in the way that its argument names.
#include <mpi.h>
#include <unistd.h>

#include <csignal>
#include <string>

namespace {

int rank = 0;
char word = 0;

void poll_and_allocate() {
  void* memory = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  if (rank == 1) usleep(400'000);
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
  MPI_Win_free(&window);
  if (rank == 1) {
    usleep(400'000);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Send(&word, 1, MPI_CHAR, 0, -5, MPI_COMM_WORLD);  // rejected for its tag
    MPI_Send(&word, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    return;
  }
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&word, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

/// Two kinds of poll in turn, and now and then another call between them.
void poll_in_turn() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&word, 1, MPI_CHAR, rank, 0, MPI_COMM_WORLD, &request);
  for (int turn = 0, found = 0; turn < 20'000; ++turn) {
    MPI_Iprobe(rank, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Test(&request, &found, MPI_STATUS_IGNORE);
    if (turn % 1000 == 0) MPI_Barrier(MPI_COMM_SELF);
  }
  const char last = 0;
  MPI_Send(&last, 1, MPI_CHAR, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int use_a_session() {
#if MPI_VERSION >= 4
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm ranks = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "waiter", MPI_INFO_NULL, MPI_ERRORS_RETURN, &ranks);
  MPI_Group_free(&group);
  MPI_Comm_rank(ranks, &rank);
  char other = 0;
  MPI_Isendrecv(&word, 1, MPI_CHAR, 1 - rank, 0, &other, 1, MPI_CHAR, 1 - rank, 0, ranks, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  rank == 0 ? MPI_Send_c(&word, 1, MPI_CHAR, 1, 1, ranks)
            : MPI_Recv_c(&word, 1, MPI_CHAR, 0, 1, ranks, MPI_STATUS_IGNORE);
  MPI_Comm_free(&ranks);
  return MPI_Session_finalize(&session);
#else
  return 77;
#endif
}

}  // namespace

int main(int count, char** arguments) {
  const std::string way = arguments[1];
  if (way == "session") return use_a_session();
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (way == "stuck") {
    std::signal(SIGALRM, SIG_DFL);
    alarm(1);
    MPI_Recv(&word, 1, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  way == "in-turn" ? poll_in_turn() : poll_and_allocate();
  return MPI_Finalize();
}
