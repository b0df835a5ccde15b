# The toolchains of the baselines in other programming models. Sets opencl_absence and
# directives_absence, each to the reason that they are not built or to nothing, and offload_flags.
if(NOT RIDGELINE_MODELS MATCHES "^(AUTO|ON|OFF)$")
  message(FATAL_ERROR "RIDGELINE_MODELS is '${RIDGELINE_MODELS}'; use AUTO, ON or OFF")
endif()
set(opencl_absence "this build has RIDGELINE_MODELS=OFF")
set(directives_absence "${opencl_absence}")
if(RIDGELINE_MODELS STREQUAL "OFF")
  return()
endif()

find_package(OpenCL QUIET)
set(opencl_absence "")
if(NOT OpenCL_FOUND OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(opencl_absence "the build found no OpenCL, which RIDGELINE_MODELS=ON has the scripts install")
endif()

# GCC's default, sm_35, is too old for current drivers, and sm_80 is the newest that GCC 12 knows.
set(isa sm_53)
if(cuda_arch GREATER_EQUAL 80)
  set(isa sm_80)
endif()
set(offload_flags -foffload=nvptx-none -foffload-options=nvptx-none=-misa=${isa})
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-prog-name=accel/nvptx-none/mkoffload
                OUTPUT_VARIABLE mkoffload OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set(directives_absence "")
if(NOT with_cuda)
  set(directives_absence "it needs the CUDA worker")
elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT IS_ABSOLUTE "${mkoffload}")
  set(directives_absence "the compiler is not a GCC with nvptx offloading, which RIDGELINE_MODELS=ON has the scripts install")
endif()

if(RIDGELINE_MODELS STREQUAL "ON" AND (opencl_absence OR (with_cuda AND directives_absence)))
  message(FATAL_ERROR "RIDGELINE_MODELS=ON needs OpenCL, and with CUDA a GCC that offloads to nvptx")
endif()
