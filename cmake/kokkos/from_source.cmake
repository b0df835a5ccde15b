# Builds Kokkos from the tree in RIDGELINE_DEPS_DIR/kokkos, fetching it first if need be. Builds are
# kept beside the tree, named after all that went into them, and shared by every build directory.
include("${CMAKE_CURRENT_LIST_DIR}/patches.cmake")

# Leaves the calling function with `failure` set, if the command fails.
macro(ridgeline_run_logged log)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_FILE "${log}" ERROR_FILE "${log}")
  if(NOT status EQUAL 0)
    file(READ "${log}" output)
    message(NOTICE "${output}")
    set(failure "building Kokkos failed (the output is in ${log})" PARENT_SCOPE)
    return()
  endif()
endmacro()

# Sets `result` to the prefix, or else `failure` to the reason.
function(ridgeline_build_kokkos kind result)
  set(tree "${RIDGELINE_DEPS_DIR}/kokkos")
  file(MAKE_DIRECTORY "${RIDGELINE_DEPS_DIR}")
  file(LOCK "${RIDGELINE_DEPS_DIR}" DIRECTORY GUARD FUNCTION)
  if(NOT EXISTS "${tree}/CMakeLists.txt")
    execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/fetch-kokkos" "${tree}"
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()

  file(READ "${tree}/CMakeLists.txt" top)
  string(REGEX MATCH "Kokkos_VERSION_MAJOR ([0-9]+)\\)[^(]*\\(Kokkos_VERSION_MINOR ([0-9]+)" _ "${top}")
  set(version "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
  set(standard 17)
  if(version VERSION_GREATER_EQUAL 5)
    set(standard 20)
  endif()

  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/patches.cmake" patches)
  set(recipe "${top} ${patches} ${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR}")
  if(kind STREQUAL "cuda")
    string(APPEND recipe "${CUDAToolkit_VERSION} ${cuda_arch}")
  endif()
  string(SHA1 key "${recipe}")
  string(SUBSTRING "${key}" 0 8 key)
  set(prefix "${RIDGELINE_DEPS_DIR}/kokkos-${kind}-${key}")
  set(${result} "${prefix}" PARENT_SCOPE)
  if(EXISTS "${prefix}/complete")
    return()
  endif()

  message(STATUS "Building Kokkos ${version} (${kind}) in ${prefix}; this happens once")
  set(work "${prefix}-work")
  file(REMOVE_RECURSE "${work}" "${prefix}")
  file(COPY "${tree}/" DESTINATION "${work}/tree")
  set(options -DCMAKE_BUILD_TYPE=Release "-DCMAKE_INSTALL_PREFIX=${prefix}"
      -DCMAKE_CXX_STANDARD=${standard} -DCMAKE_CXX_EXTENSIONS=OFF
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.5
      -DKokkos_ENABLE_SERIAL=ON)
  if(version VERSION_EQUAL 3.4)
    ridgeline_patch_kokkos_3_4("${work}/tree")
  endif()
  set(environment "")
  if(kind STREQUAL "host")
    list(APPEND options -DKokkos_ENABLE_OPENMP=ON "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
    if(version VERSION_EQUAL 3.4)
      list(APPEND options -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=12)
    endif()
  else()
    if(version VERSION_EQUAL 3.4)
      ridgeline_patch_kokkos_3_4_for_cuda("${work}/tree" ${cuda_arch})
      set(arch_name CHOSEN)
    else()
      # The name that this tree gives to the compute capability, such as HOPPER90.
      file(READ "${tree}/cmake/kokkos_arch.cmake" text)
      string(TOUPPER "${text}" text)
      if(NOT text MATCHES "CHECK_CUDA_ARCH\\(([A-Z0-9]+) +SM_${cuda_arch}\\)")
        set(failure "Kokkos ${version} does not know sm_${cuda_arch}" PARENT_SCOPE)
        return()
      endif()
      set(arch_name "${CMAKE_MATCH_1}")
      # nvcc_wrapper's own default may be an architecture that the toolkit has dropped.
      list(APPEND options -DCMAKE_CXX_FLAGS=-arch=sm_${cuda_arch})
    endif()
    list(APPEND options -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON
         -DKokkos_ARCH_${arch_name}=ON "-DCMAKE_CXX_COMPILER=${work}/tree/bin/nvcc_wrapper")
    set(environment "PATH=${CUDAToolkit_BIN_DIR}:$ENV{PATH}"
        "NVCC_WRAPPER_DEFAULT_COMPILER=${CMAKE_CXX_COMPILER}")
  endif()

  set(cmake ${CMAKE_COMMAND} -E env ${environment} ${CMAKE_COMMAND})
  cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  ridgeline_run_logged("${work}/configure.log"
    ${cmake} -S "${work}/tree" -B "${work}/build" -G "${CMAKE_GENERATOR}" ${options})
  ridgeline_run_logged("${work}/build.log"
    ${cmake} --build "${work}/build" --target install --parallel ${jobs})
  file(REMOVE_RECURSE "${work}")
  file(TOUCH "${prefix}/complete")
endfunction()
