add_library(ridgeline_planner STATIC jobs.cpp planner.cpp)
target_link_libraries(ridgeline_planner PUBLIC ridgeline_harness PRIVATE fmt::fmt)

# Objects, since they call into a kind's back ends.
add_library(ridgeline_serve OBJECT serve.cpp)
target_link_libraries(ridgeline_serve PUBLIC ridgeline_planner PRIVATE OpenMP::OpenMP_CXX)
add_library(ridgeline_worker_main OBJECT main.cpp)
target_link_libraries(ridgeline_worker_main PRIVATE ridgeline_core)

add_library(ridgeline_solvers STATIC tasks/result_checks.cpp tasks/field.cpp)
target_link_libraries(ridgeline_solvers PUBLIC ridgeline_arrays ridgeline_harness PRIVATE fmt::fmt)

add_library(ridgeline_tasks OBJECT tasks/main.cpp tasks/matmul.cpp tasks/tasks.cpp)
target_link_libraries(ridgeline_tasks PUBLIC ridgeline_solvers)
ridgeline_untimed(ridgeline_planner)
ridgeline_unity(ridgeline_solvers ridgeline_tasks)

if(with_mpi)
  add_library(ridgeline_distributed OBJECT mpi/diffusion.cpp mpi/file.cpp mpi/halos.cpp
    mpi/main.cpp mpi/pings.cpp mpi/shared_memory.cpp mpi/world.cpp)
  target_link_libraries(ridgeline_distributed PUBLIC ridgeline_solvers MPI::MPI_CXX OpenMP::OpenMP_CXX)
  ridgeline_unity(ridgeline_distributed)
endif()

foreach(kind IN LISTS worker_kinds)
  if(kind STREQUAL "host-avx2")
    ridgeline_worker_program(ridgeline-worker-${kind} ${kind})  # only for the simulator
  else()
    add_library(ridgeline_engine_${kind} STATIC)
    ridgeline_kokkos_sources(ridgeline_engine_${kind} ${kind} tasks/engine.cpp)
    target_link_libraries(ridgeline_engine_${kind} PUBLIC ridgeline_instances_${kind})
    ridgeline_worker_program(ridgeline-worker-${kind} ${kind} ridgeline_tasks)
    target_link_libraries(ridgeline-worker-${kind} PRIVATE ridgeline_engine_${kind})
    # Workers of their own, so that the others start where MPI's libraries are not loaded.
    if(with_mpi)
      ridgeline_worker_program(ridgeline-worker-${kind}-mpi ${kind} ridgeline_distributed)
      target_link_libraries(ridgeline-worker-${kind}-mpi PRIVATE ridgeline_engine_${kind})
      ridgeline_helper(ridgeline-worker-${kind}-mpi)
    endif()
  endif()
  target_link_libraries(ridgeline-worker-${kind} PRIVATE ridgeline_builtin_${kind} ridgeline_models_${kind})
  ridgeline_helper(ridgeline-worker-${kind})
endforeach()
if(NOT directives_absence)
  set_property(TARGET ridgeline-worker-cuda APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
endif()

add_subdirectory(first_look EXCLUDE_FROM_ALL)
