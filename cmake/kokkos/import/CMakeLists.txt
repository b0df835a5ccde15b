# Imports one Kokkos. Every Kokkos exports the same target names, but imported targets are local to
# a directory, so visiting this one twice lets a host and a CUDA Kokkos share one build.
#
# In:  import_kind (host or cuda), import_root (a prefix; empty searches the usual places).
# Out: the target ridgeline_kokkos_<kind>, if a Kokkos of that kind was found; or `failure`, if
#      one was found that this CMake cannot use.
unset(Kokkos_DIR CACHE)
if(import_root)
  set(Kokkos_ROOT "${import_root}")
  set(Kokkos_DIR "")
  find_package(Kokkos CONFIG QUIET PATHS "${import_root}" NO_DEFAULT_PATH
               OPTIONAL_COMPONENTS separable_compilation)
else()
  set(Kokkos_DIR "${RIDGELINE_USER_KOKKOS_DIR}")
  find_package(Kokkos CONFIG QUIET OPTIONAL_COMPONENTS separable_compilation)
endif()
set(found_in "${Kokkos_DIR}")
unset(Kokkos_DIR CACHE)
if(RIDGELINE_USER_KOKKOS_DIR)
  set(Kokkos_DIR "${RIDGELINE_USER_KOKKOS_DIR}" CACHE PATH "Directory of KokkosConfig.cmake")
endif()

if(NOT TARGET Kokkos::kokkos OR Kokkos_VERSION VERSION_LESS 3.4)
  return()
endif()
if("CUDA" IN_LIST Kokkos_DEVICES)
  set(found_kind cuda)
elseif(Kokkos_DEVICES MATCHES "HIP|SYCL|OPENACC|OPENMPTARGET")
  set(found_kind other)
else()
  set(found_kind host)
endif()
if(NOT found_kind STREQUAL import_kind)
  return()
endif()

# An older CMake does not know nvcc's flag for C++20, and Kokkos's headers would then not compile.
if(import_kind STREQUAL "cuda" AND CMAKE_VERSION VERSION_LESS 3.25.2
   AND (Kokkos_VERSION VERSION_GREATER_EQUAL 5 OR Kokkos_CXX_STANDARD GREATER_EQUAL 20))
  set(failure "the Kokkos ${Kokkos_VERSION} in ${found_in} needs C++20, which for CUDA needs CMake 3.25.2 or newer; this is CMake ${CMAKE_VERSION}")
  message(STATUS "Ridgeline: ${failure}")
  set(failure "${failure}" PARENT_SCOPE)
  return()
endif()

set(target ridgeline_kokkos_${import_kind})
add_library(${target} INTERFACE)
target_link_libraries(${target} INTERFACE Kokkos::kokkos)
set_target_properties(${target} PROPERTIES
  KOKKOS_VERSION "${Kokkos_VERSION}" KOKKOS_DIR "${found_in}" KOKKOS_ARCH "${Kokkos_ARCH}"
  KOKKOS_DEVICES "${Kokkos_DEVICES}")

if(import_kind STREQUAL "host")
  # A Kokkos that was built for one CPU passes its flags on, where they would come after ours.
  foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_OPTIONS)
    get_property(options TARGET Kokkos::kokkoscore PROPERTY ${property})
    string(REGEX REPLACE "([:;]|^)-m(arch=|tune=|cpu=|avx|sse|fma|bmi|sve)[^;>]*" "\\1" options "${options}")
    set_property(TARGET Kokkos::kokkoscore PROPERTY ${property} "${options}")
  endforeach()
else()
  # CMake's own CUDA language compiles these files, which keeps ccache and the ordinary linker
  # working. Kokkos's flags are meant for nvcc_wrapper, so they give way to their nvcc forms.
  set_target_properties(Kokkos::kokkoscore PROPERTIES
    INTERFACE_COMPILE_OPTIONS "" INTERFACE_LINK_OPTIONS "")
  target_compile_options(${target} INTERFACE
    $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --expt-relaxed-constexpr>)
  if("OPENMP" IN_LIST Kokkos_DEVICES)
    target_compile_options(${target} INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)
  endif()
  if("CUDA_RELOCATABLE_DEVICE_CODE" IN_LIST Kokkos_OPTIONS)
    message(FATAL_ERROR "The Kokkos in ${found_in} uses relocatable device code, which Ridgeline's "
                        "workers do not link; use a Kokkos built without it.")
  endif()
endif()
