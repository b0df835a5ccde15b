# ridgeline::files, and the two archives that it shares with the command. fmt is compiled into them,
# so that an application links no other library.
if(NOT TARGET fmt::fmt-header-only)
  find_package(fmt 8 QUIET)
endif()
if(NOT TARGET fmt::fmt-header-only)
  message(STATUS "Ridgeline: without fmt, there is no ridgeline::files")
  return()
endif()

add_library(ridgeline_base STATIC src/core/file_format.cpp src/core/file_lock.cpp src/core/output_file.cpp
  src/core/problem.cpp src/core/typed.cpp src/core/utf8.cpp)
target_link_libraries(ridgeline_base PUBLIC ridgeline_headers)

add_library(ridgeline_arrays STATIC src/arrays/array_file.cpp src/arrays/npy.cpp src/arrays/product_shape.cpp
  src/arrays/series_index.cpp src/arrays/vtk.cpp)
target_link_libraries(ridgeline_arrays PUBLIC ridgeline_base)

add_library(ridgeline_files STATIC src/arrays/field_files.cpp)
add_library(ridgeline::files ALIAS ridgeline_files)
target_link_libraries(ridgeline_files PUBLIC ridgeline_arrays)

set(file_targets ridgeline_base ridgeline_arrays ridgeline_files)
foreach(target IN LISTS file_targets)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
endforeach()
set_target_properties(${file_targets} PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(NOT RIDGELINE_INSTALL)
  set_target_properties(${file_targets} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
ridgeline_unity(ridgeline_arrays)
ridgeline_untimed(ridgeline_base ridgeline_files)
