# Ridgeline's kernels are compiled as part of the caller's project, and unoptimised they run twenty
# times slower. So a project that names neither a build type nor an -O gets -O3. That comes before
# any flag of its targets, and leaves its assertions on.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT " ${CMAKE_CXX_FLAGS}" MATCHES " -O")
  message(STATUS "Ridgeline: no CMAKE_BUILD_TYPE is set, so this project is compiled with -O3")
  string(PREPEND CMAKE_CXX_FLAGS "-O3 ")
endif()
