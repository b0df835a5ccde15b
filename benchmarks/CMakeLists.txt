add_library(ridgeline_harness STATIC
  harness/count.cpp harness/measure.cpp harness/registry.cpp harness/round.cpp
  harness/sampler.cpp
  harness/staging.cpp harness/simulation.cpp
  oracles/diffusion_oracle.cpp oracles/matmul_oracle.cpp oracles/random.cpp
  oracles/stream_oracle.cpp)
target_link_libraries(ridgeline_harness PUBLIC ridgeline_core ridgeline_kernels
  PRIVATE benchmark::benchmark fmt::fmt OpenMP::OpenMP_CXX)
ridgeline_unity(ridgeline_harness)

# For ridgeline_add_kernel, in this build or from an install.
set_target_properties(ridgeline_harness PROPERTIES
  RIDGELINE_KINDS "${worker_kinds}" RIDGELINE_CUDA_ARCH "${cuda_arch}"
  EXPORT_PROPERTIES "RIDGELINE_KINDS;RIDGELINE_CUDA_ARCH")

if(RIDGELINE_CALLGRIND_INCLUDE)
  target_compile_definitions(ridgeline_harness PRIVATE RIDGELINE_CALLGRIND)
  target_include_directories(ridgeline_harness SYSTEM PRIVATE "${RIDGELINE_CALLGRIND_INCLUDE}")
endif()

foreach(kind IN LISTS worker_kinds)
  # The simulator's worker has no tasks and no tests to share them with, and compiles what it calls.
  if(kind STREQUAL "host-avx2")
    add_library(ridgeline_instances_${kind} INTERFACE)
    target_link_libraries(ridgeline_instances_${kind} INTERFACE ridgeline::kernels)
  else()
    add_library(ridgeline_instances_${kind} STATIC)
    ridgeline_kokkos_sources(ridgeline_instances_${kind} ${kind}
      workloads/matmul_instances.cpp workloads/diffusion_f32_instances.cpp
      workloads/diffusion_f64_instances.cpp)
    target_link_libraries(ridgeline_instances_${kind} PUBLIC ridgeline::kernels)
  endif()

  # Objects, not an archive: nothing refers to them, they register themselves.
  set(builtin ridgeline_builtin_${kind})
  add_library(${builtin} OBJECT)
  ridgeline_kokkos_sources(${builtin} ${kind} workloads/register.cpp)

  set(baselines ridgeline_baselines_${kind})
  add_library(${baselines} OBJECT)
  target_link_libraries(${baselines} PUBLIC ridgeline_harness PRIVATE ridgeline_kind_${kind})
  target_link_libraries(${builtin} PUBLIC ridgeline_instances_${kind} ridgeline_harness
                        INTERFACE ${baselines} $<TARGET_OBJECTS:${baselines}>)
  if(kind STREQUAL "cuda")
    target_sources(${baselines} PRIVATE
      baselines/cuda/matmul.cu baselines/cuda/diffusion.cu baselines/vendor/cublas.cpp)
    target_link_libraries(${baselines} PRIVATE ${CMAKE_DL_LIBS})
    set_source_files_properties(baselines/vendor/cublas.cpp PROPERTIES
      COMPILE_DEFINITIONS RIDGELINE_CUBLAS_DIR="$<TARGET_FILE_DIR:CUDA::cublas>"
      INCLUDE_DIRECTORIES $<TARGET_PROPERTY:CUDA::cublas,INTERFACE_INCLUDE_DIRECTORIES>)
  else()
    target_sources(${baselines} PRIVATE baselines/openmp/matmul.cpp baselines/openmp/diffusion.cpp)
    if(blas_library)
      target_sources(${baselines} PRIVATE baselines/vendor/cblas.cpp baselines/vendor/blas_library.cpp)
      target_link_libraries(${baselines} PRIVATE ${blas_library} ${CMAKE_DL_LIBS})
      cmake_path(GET blas_header PARENT_PATH directory)
      if(directory)
        set_source_files_properties(baselines/vendor/cblas.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${directory}")
      endif()
      cmake_path(GET blas_header FILENAME header)
      target_compile_definitions(${baselines} PRIVATE
        RIDGELINE_BLAS_NAME="${blas_name}" RIDGELINE_CBLAS_HEADER=<${header}>)
    endif()
  endif()
endforeach()

# The other programming models, which only the command's own workers link.
foreach(kind IN LISTS worker_kinds)
  add_library(ridgeline_models_${kind} INTERFACE)
  if(opencl_absence OR kind STREQUAL "host-avx2")
    continue()
  endif()
  add_library(ridgeline_opencl_${kind} OBJECT baselines/opencl/kernels.cpp baselines/opencl/session.cpp)
  target_link_libraries(ridgeline_opencl_${kind} PUBLIC ridgeline_harness OpenCL::OpenCL OpenMP::OpenMP_CXX)
  target_link_libraries(ridgeline_models_${kind} INTERFACE ridgeline_opencl_${kind} $<TARGET_OBJECTS:ridgeline_opencl_${kind}>)
  if(kind STREQUAL "cuda")
    target_sources(ridgeline_opencl_cuda PRIVATE baselines/opencl/on_gpu.cpp)
    target_link_libraries(ridgeline_opencl_cuda PRIVATE CUDA::cudart)
  else()
    target_sources(ridgeline_opencl_host PRIVATE baselines/opencl/on_cpu.cpp)
    ridgeline_unity(ridgeline_opencl_host)
  endif()
endforeach()

if(NOT directives_absence)
  add_library(ridgeline_directives OBJECT baselines/directives/register.cpp)
  target_link_libraries(ridgeline_directives PUBLIC ridgeline_harness)
  target_link_libraries(ridgeline_models_cuda INTERFACE ridgeline_directives $<TARGET_OBJECTS:ridgeline_directives>)
  foreach(model openacc openmp_target)
    string(REPLACE _target "" flag -f${model})
    add_library(ridgeline_${model} SHARED baselines/directives/${model}.cpp)
    target_link_libraries(ridgeline_${model} PRIVATE ridgeline_headers)
    target_compile_options(ridgeline_${model} PRIVATE ${flag} ${offload_flags} -fno-stack-protector -fcf-protection=none)
    # GCC 12's table of offloaded functions lies in a read-only section.
    target_link_options(ridgeline_${model} PRIVATE ${flag} ${offload_flags} -O3 LINKER:-z,notext)
    # clang-tidy knows neither these flags nor OpenACC.
    set_target_properties(ridgeline_${model} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    ridgeline_helper(ridgeline_${model})
    target_link_libraries(ridgeline_directives PUBLIC ridgeline_${model})
  endforeach()
endif()
