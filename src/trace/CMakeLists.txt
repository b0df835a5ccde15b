add_library(ridgeline_trace_analysis STATIC
  analyse/chrome.cpp analyse/messages.cpp analyse/recording.cpp analyse/summary.cpp analyse/timeline.cpp)
target_link_libraries(ridgeline_trace_analysis PUBLIC ridgeline_core
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
ridgeline_untimed(ridgeline_trace_analysis)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# A library that goes into other people's programs, and so stays loaded and has no sanitizer.
function(ridgeline_tracer target)
  add_library(${target} SHARED ${ARGN})
  target_include_directories(${target} PRIVATE "${RIDGELINE_INCLUDE_DIR}")
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:-z,nodelete)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_RPATH_USE_ORIGIN ON)
  ridgeline_unity(${target})
  ridgeline_helper(${target})
endfunction()

find_package(Threads REQUIRED)
ridgeline_tracer(ridgeline-trace record/kokkos_tool.cpp record/recorder.cpp)
if(with_mpi)
  ridgeline_tracer(ridgeline-trace-pmpi record/mpi_call.cpp record/mpi_calls.cpp record/mpi_ledger.cpp record/mpi_messages.cpp)
  target_link_libraries(ridgeline-trace-pmpi PRIVATE ridgeline-trace MPI::MPI_CXX)

  # The preloaded library knows that MPI only by its header, and by the name that programs load it by.
  set(probe "${CMAKE_CURRENT_BINARY_DIR}/mpi_probe")
  file(WRITE "${probe}.cpp" "#include <mpi.h>\nint main() { return PMPI_Finalize(); }\n")
  try_compile(mpi_probe_links "${probe}.dir" "${probe}.cpp"
              LINK_OPTIONS LINKER:--as-needed LINK_LIBRARIES MPI::MPI_CXX COPY_FILE "${probe}")
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${probe}" OUTPUT_VARIABLE headers)
  set(soname "a static MPI")
  if(headers MATCHES "NEEDED +([^\n]*mpi[^\n]*)")
    set(soname "${CMAKE_MATCH_1}")
  endif()
  ridgeline_tracer(ridgeline-trace-mpi record/mpi_entry.cpp record/mpi_route.cpp)
  target_include_directories(ridgeline-trace-mpi SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
  target_compile_definitions(ridgeline-trace-mpi PRIVATE ${MPI_CXX_COMPILE_DEFINITIONS} "RIDGELINE_MPI_SONAME=\"${soname}\"")
  target_link_libraries(ridgeline-trace-mpi PRIVATE ridgeline-trace)
  target_link_options(ridgeline-trace-mpi PRIVATE LINKER:--as-needed)  # for a compiler that always links MPI
endif()
if(RIDGELINE_CUPTI_INCLUDE AND RIDGELINE_CUPTI_LIBRARY AND with_cuda)
  ridgeline_tracer(ridgeline-trace-cuda record/activity.cpp)
  target_include_directories(ridgeline-trace-cuda SYSTEM PRIVATE
    "${RIDGELINE_CUPTI_INCLUDE}" ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(ridgeline-trace-cuda PRIVATE ridgeline-trace "${RIDGELINE_CUPTI_LIBRARY}")
endif()
