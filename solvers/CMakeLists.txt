add_library(ridgeline_solvers STATIC field.cpp)
target_link_libraries(ridgeline_solvers PUBLIC ridgeline_arrays ridgeline_harness)

# Objects, not an archive: the solver registers itself.
add_library(ridgeline_tasks OBJECT tasks.cpp)
target_link_libraries(ridgeline_tasks PUBLIC ridgeline_solvers)

foreach(kind host cuda)
  if(kind IN_LIST worker_kinds)
    add_library(ridgeline_engine_${kind} STATIC)
    ridgeline_kokkos_sources(ridgeline_engine_${kind} ${kind} engine.cpp)
    target_link_libraries(ridgeline_engine_${kind} PUBLIC ridgeline_instances_${kind})
    target_link_libraries(ridgeline-worker-${kind} PRIVATE ridgeline_tasks ridgeline_engine_${kind})
  endif()
endforeach()
