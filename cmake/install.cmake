# The install tree and its archive. Every path within it is relative, so it can be moved.
set(package lib/cmake/ridgeline)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ridgeline-config-version.cmake COMPATIBILITY SameMajorVersion)

# After a first look, the rest is still to be built.
if(RIDGELINE_BENCHMARKS AND PROJECT_IS_TOP_LEVEL)
  install(CODE "if(NOT EXISTS \"$<TARGET_FILE:ridgeline-worker-host>\")
    execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" --target ridgeline
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()")
endif()
install(TARGETS ridgeline_headers ridgeline_tuning ridgeline_kernels ${file_targets}
        EXPORT ridgeline-kernels ARCHIVE DESTINATION lib)
install(EXPORT ridgeline-kernels DESTINATION ${package})
install(DIRECTORY src/core backends kernels DESTINATION include/ridgeline FILES_MATCHING PATTERN *.hpp)
install(FILES src/arrays/field_files.hpp DESTINATION include/ridgeline/arrays)
install(FILES cmake/ridgeline-config.cmake "${PROJECT_BINARY_DIR}/ridgeline-config-version.cmake"
              cmake/add_kernel.cmake cmake/optimise.cmake DESTINATION ${package})
install(DIRECTORY cmake/add_kernel DESTINATION ${package})
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md DESTINATION share/doc/ridgeline)
if(NOT RIDGELINE_BENCHMARKS)
  return()
endif()

# The command looks for the workers at this place relative to itself.
install(TARGETS ridgeline RUNTIME DESTINATION bin)
get_property(helpers GLOBAL PROPERTY RIDGELINE_HELPERS)
install(TARGETS ${helpers} DESTINATION libexec/ridgeline)
install(DIRECTORY docs examples DESTINATION share/doc/ridgeline PATTERN results EXCLUDE)
install(DIRECTORY benchmarks DESTINATION include/ridgeline FILES_MATCHING PATTERN *.hpp
        PATTERN directives EXCLUDE PATTERN opencl EXCLUDE PATTERN cuda EXCLUDE PATTERN openmp EXCLUDE PATTERN vendor EXCLUDE)

set(harness ridgeline_core ridgeline_host_facts ridgeline_harness ridgeline_planner ridgeline_serve ridgeline_worker_main)
foreach(kind IN LISTS worker_kinds)
  list(APPEND harness ridgeline_kind_${kind} ridgeline_backends_${kind} ridgeline_guard_${kind})
endforeach()
# scripts/run builds this one target, and an install may follow.
add_dependencies(ridgeline ${harness} ridgeline_files)
install(TARGETS ${harness} EXPORT ridgeline-harness-targets
        ARCHIVE DESTINATION lib OBJECTS DESTINATION lib/ridgeline)
install(EXPORT ridgeline-harness-targets DESTINATION ${package})

# The Kokkos builds that we made come along; an installed one is referred to where it is.
foreach(kind host cuda)
  set(${kind}_root "")
  if(NOT TARGET ridgeline_kokkos_${kind})
    continue()
  endif()
  get_target_property(own ridgeline_kokkos_${kind} KOKKOS_OWN_PREFIX)
  if(own)
    install(DIRECTORY "${own}/" DESTINATION lib/ridgeline/kokkos-${kind} USE_SOURCE_PERMISSIONS
            PATTERN complete EXCLUDE)
    if(kind STREQUAL "cuda")
      # Kokkos 3.4 writes down CUDA's targets as it found them, which a newer CMake cannot read back.
      file(GLOB config "${own}/lib*/cmake/Kokkos/KokkosConfig.cmake")
      file(READ "${config}" text)
      file(WRITE "${PROJECT_BINARY_DIR}/kokkos-import/KokkosConfig.cmake" "find_package(CUDAToolkit QUIET)\n${text}")
      cmake_path(RELATIVE_PATH config BASE_DIRECTORY "${own}")
      cmake_path(GET config PARENT_PATH config)
      install(FILES "${PROJECT_BINARY_DIR}/kokkos-import/KokkosConfig.cmake" DESTINATION lib/ridgeline/kokkos-cuda/${config})
    endif()
    set(${kind}_root ../../ridgeline/kokkos-${kind})
  else()
    get_target_property(${kind}_root ridgeline_kokkos_${kind} KOKKOS_DIR)
  endif()
endforeach()
configure_file(cmake/ridgeline-harness.cmake.in ridgeline-harness.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ridgeline-harness.cmake" cmake/harness_libraries.cmake
              cmake/workers.cmake DESTINATION ${package})
install(FILES cmake/kokkos/import.cmake DESTINATION ${package}/kokkos)
install(DIRECTORY cmake/kokkos/import DESTINATION ${package}/kokkos)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
