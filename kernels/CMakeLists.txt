# The one compiled part of the kernel library, kept apart so that applications link nothing else.
add_library(ridgeline_tuning STATIC tuning/tuning.cpp)
target_link_libraries(ridgeline_tuning PUBLIC ridgeline_headers)
target_compile_options(ridgeline_tuning PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(ridgeline_tuning PROPERTIES POSITION_INDEPENDENT_CODE ON)
find_package(nlohmann_json 3.10 QUIET)
if(nlohmann_json_FOUND)
  target_sources(ridgeline_tuning PRIVATE tuning/file.cpp)
  target_link_libraries(ridgeline_tuning PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
else()
  message(STATUS "Ridgeline: without nlohmann-json, the kernels ignore what `ridgeline tune` saved")
  target_compile_definitions(ridgeline_tuning PRIVATE RIDGELINE_DEFAULT_SHAPES_ONLY)
endif()

# Headers only. They compile against whichever Kokkos the user of this target links.
add_library(ridgeline_kernels INTERFACE)
add_library(ridgeline::kernels ALIAS ridgeline_kernels)
target_link_libraries(ridgeline_kernels INTERFACE ridgeline_tuning)
