// An MPI program for three ranks, whose messages the tests know. Rank r sends to the next one 10,
// 20, 30, 40 and twice 50 bytes, each in another way. Then rank 2 sends 7 doubles to rank 0 on a
// communicator in which their ranks are reversed. With an argument, rank 1 dies before that.
#include <mpi.h>

#include <array>
#include <csignal>

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int next = (rank + 1) % 3;
  const int before = (rank + 2) % 3;
  std::array<double, 16> out{};
  std::array<double, 16> in{};
  std::array<MPI_Request, 2> requests{};

  MPI_Sendrecv(out.data(), 10, MPI_BYTE, next, 1, in.data(), 99, MPI_BYTE, MPI_ANY_SOURCE, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Irecv(in.data(), 99, MPI_BYTE, before, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out.data(), 20, MPI_BYTE, next, 2, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);

  MPI_Irecv(in.data(), 99, MPI_BYTE, before, 3, MPI_COMM_WORLD, &requests[1]);
  MPI_Ssend(out.data(), 30, MPI_BYTE, next, 3, MPI_COMM_WORLD);
  int position = 0;
  for (int done = 0; done == 0;)
    MPI_Testany(2, requests.data(), &position, &done, MPI_STATUS_IGNORE);

  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Isend(out.data(), 40, MPI_BYTE, next, 4, MPI_COMM_WORLD, &requests[0]);
  MPI_Mprobe(before, 4, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in.data(), 99, MPI_BYTE, &message, MPI_STATUS_IGNORE);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

  MPI_Recv_init(in.data(), 99, MPI_BYTE, before, 5, MPI_COMM_WORLD, &requests[0]);
  MPI_Send_init(out.data(), 50, MPI_BYTE, next, 5, MPI_COMM_WORLD, &requests[1]);
  for (int turn = 0; turn < 2; ++turn) {
    MPI_Startall(2, requests.data());
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);
  MPI_Send(out.data(), 1, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);

  MPI_Barrier(MPI_COMM_WORLD);
  if (count > 1 && rank == 1) std::raise(SIGKILL);
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  if (rank == 2) MPI_Send(out.data(), 7, MPI_DOUBLE, 2, 0, reversed);
  if (rank == 0) MPI_Recv(in.data(), 7, MPI_DOUBLE, 0, 0, reversed, MPI_STATUS_IGNORE);
  MPI_Comm_free(&reversed);
  MPI_Finalize();
  return position == 1 ? 0 : 1;
}
