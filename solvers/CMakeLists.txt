add_library(ridgeline_solvers STATIC doubts.cpp field.cpp)
target_link_libraries(ridgeline_solvers PUBLIC ridgeline_arrays ridgeline_harness PRIVATE fmt::fmt)

# Objects, not an archive: the solver registers itself.
add_library(ridgeline_tasks OBJECT tasks.cpp)
target_link_libraries(ridgeline_tasks PUBLIC ridgeline_solvers)

if(with_mpi)
  add_library(ridgeline_distributed OBJECT distributed/diffusion.cpp distributed/halos.cpp
    distributed/main.cpp distributed/pings.cpp distributed/world.cpp)
  target_link_libraries(ridgeline_distributed PUBLIC ridgeline_solvers MPI::MPI_CXX OpenMP::OpenMP_CXX)
endif()

foreach(kind host cuda)
  if(kind IN_LIST worker_kinds)
    add_library(ridgeline_engine_${kind} STATIC)
    ridgeline_kokkos_sources(ridgeline_engine_${kind} ${kind} engine.cpp)
    target_link_libraries(ridgeline_engine_${kind} PUBLIC ridgeline_instances_${kind})
    target_link_libraries(ridgeline-worker-${kind} PRIVATE ridgeline_tasks ridgeline_engine_${kind})
    # Workers of their own, so that the others start where MPI's libraries are not loaded.
    if(with_mpi)
      ridgeline_worker_program(ridgeline-worker-${kind}-mpi ${kind} ridgeline_distributed)
      target_link_libraries(ridgeline-worker-${kind}-mpi PRIVATE ridgeline_engine_${kind})
      ridgeline_helper(ridgeline-worker-${kind}-mpi)
    endif()
  endif()
endforeach()
