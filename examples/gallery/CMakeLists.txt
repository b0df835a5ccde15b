cmake_minimum_required(VERSION 3.22)
project(gallery LANGUAGES CXX)

set(problems fdtd seismic shallow_water cahn_hilliard lattice_boltzmann)
set(GALLERY_PROGRAMS ${problems} CACHE STRING "The programs to build")
set(GALLERY_KERNELS ${problems} CACHE STRING "The problems that gallery-workers can benchmark")
set(GALLERY_REAL float CACHE STRING "The programs' precision: float or double")
string(REPLACE "-" "_" programs "${GALLERY_PROGRAMS}")
string(REPLACE "-" "_" kernels "${GALLERY_KERNELS}")
foreach(problem IN LISTS programs kernels)
  if(NOT problem IN_LIST problems)
    message(FATAL_ERROR "The gallery has no problem '${problem}'; choose among ${problems}")
  endif()
endforeach()

set(CMAKE_CXX_EXTENSIONS OFF)  # as Kokkos asks
find_package(ridgeline REQUIRED)

# The workers come first, since they bring Kokkos builds of their own.
if(kernels)
  set(fdtd_model Fdtd)
  set(seismic_model Seismic)
  set(shallow_water_model ShallowWater)
  set(cahn_hilliard_model CahnHilliard)
  set(lattice_boltzmann_model LatticeBoltzmann)
  list(TRANSFORM kernels REPLACE ".+" "plain/\\0.cpp" OUTPUT_VARIABLE plain_files)

  # ridgeline_add_kernel writes the first kernel's file. Each other gets one too, so that they compile side by side.
  list(POP_FRONT kernels first)
  foreach(problem IN LISTS kernels)
    set(model gallery::models::${${problem}_model})
    foreach(language cpp cu)
      set(file "${CMAKE_CURRENT_BINARY_DIR}/kernels/${problem}.${language}")
      list(APPEND ${language}_files "${file}")
      file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT [=[
#include "@CMAKE_CURRENT_SOURCE_DIR@/models.hpp"
[[maybe_unused]] static const bool registered = ridgeline::register_kernel<gallery::Benchmark<@model@>>();
]=])
    endforeach()
  endforeach()

  # The plain loops need OpenMP in a GPU's worker too, and vectorise a square root only without errno.
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  add_library(plain_loops INTERFACE)
  target_link_libraries(plain_loops INTERFACE OpenMP::OpenMP_CXX)
  target_compile_options(plain_loops INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)
  ridgeline_add_kernel(gallery HEADER models.hpp DEFINITION gallery::Benchmark<gallery::models::${${first}_model}>
                       CPU_SOURCES ${cpp_files} ${plain_files} CUDA_SOURCES ${cu_files} ${plain_files}
                       LIBRARIES plain_loops)
endif()

if(programs)
  # Yours, or that of Kokkos_ROOT, or else the host's Kokkos that came with Ridgeline.
  find_package(Kokkos REQUIRED HINTS "${ridgeline_DIR}/../../ridgeline/kokkos-host"
               OPTIONAL_COMPONENTS separable_compilation)
  add_custom_target(gallery-programs DEPENDS ${programs})
endif()
foreach(program IN LISTS programs)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE ridgeline::kernels ridgeline::files Kokkos::kokkos)
  target_compile_definitions(${program} PRIVATE GALLERY_REAL=${GALLERY_REAL})
  if(Kokkos_ENABLE_CUDA)
    kokkos_compilation(TARGET ${program})  # sends the programs to nvcc, and not the host's workers
  else()
    target_compile_options(${program} PRIVATE -march=native -ffp-contract=fast)
  endif()
endforeach()
