! Two ranks exchange three integers, by the binding that the preprocessor chooses.
program ring
#if BINDING == 1
  use mpi
#elif BINDING == 2
  use mpi_f08
#endif
  implicit none
#if BINDING == 0
  include 'mpif.h'
#endif
#if BINDING == 2
  type(MPI_Request) :: request
#else
  integer :: request
#endif
  integer :: rank, fault, sent(3) = 1, taken(3)

  call MPI_Init(fault)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, fault)
  call MPI_Irecv(taken, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request, fault)
  call MPI_Send(sent, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, fault)
  call MPI_Wait(request, MPI_STATUS_IGNORE, fault)
  call MPI_Barrier(MPI_COMM_WORLD, fault)
  call MPI_Finalize(fault)
end program ring
