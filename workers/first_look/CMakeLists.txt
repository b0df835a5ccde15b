# The command again, in first-look/, with workers that have only what `run --quick` needs: naive and
# tuned in FP32, the baselines and the ceilings. They build in a third of the time.
set(tree "${PROJECT_BINARY_DIR}/first-look")
set(workloads "${PROJECT_SOURCE_DIR}/benchmarks/workloads")
add_compile_definitions(RIDGELINE_FIRST_LOOK)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)

add_executable(ridgeline-first-look "${PROJECT_SOURCE_DIR}/src/cli/main.cpp")
target_link_libraries(ridgeline-first-look PRIVATE ridgeline_cli)
set_target_properties(ridgeline-first-look PROPERTIES OUTPUT_NAME ridgeline RUNTIME_OUTPUT_DIRECTORY "${tree}/bin")

foreach(kind IN LISTS worker_kinds)
  set(worker first-look-worker-${kind})
  ridgeline_worker_program(${worker} ${kind})
  ridgeline_kokkos_sources(${worker} ${kind} "${workloads}/register.cpp")
  # The simulator takes only the portable rows.
  if(NOT kind STREQUAL "host-avx2")
    ridgeline_kokkos_sources(${worker} ${kind}
      "${workloads}/matmul_instances.cpp" "${workloads}/diffusion_f32_instances.cpp")
    target_link_libraries(${worker} PRIVATE ridgeline_baselines_${kind})
  endif()
  if(kind STREQUAL "host")
    ridgeline_unity(${worker})
  endif()
  set_target_properties(${worker} PROPERTIES
    OUTPUT_NAME ridgeline-worker-${kind} RUNTIME_OUTPUT_DIRECTORY "${tree}/libexec/ridgeline")
  add_dependencies(ridgeline-first-look ${worker})
endforeach()
