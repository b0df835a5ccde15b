set(build_info "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp")
add_custom_target(ridgeline_build_info BYPRODUCTS "${build_info}" VERBATIM
  COMMAND ${CMAKE_COMMAND} "-Dsource=${PROJECT_SOURCE_DIR}" "-Doutput=${build_info}"
          -Dversion=${PROJECT_VERSION} -Dbuild_type=$<CONFIG> "-Dcuda_absence=${cuda_absence}"
          "-Ddirectives_absence=${directives_absence}" "-Dopencl_absence=${opencl_absence}"
          -P "${PROJECT_SOURCE_DIR}/cmake/build_info.cmake"
  COMMENT "Noting the commit")

add_library(ridgeline_core STATIC
  core/decomposition.cpp core/json.cpp core/machine.cpp core/protocol.cpp core/ratio.cpp core/record.cpp
  core/results_file.cpp core/row_key.cpp core/statistics.cpp core/trace_summary.cpp core/units.cpp
  core/upgrade.cpp "${build_info}")
add_dependencies(ridgeline_core ridgeline_build_info)
target_link_libraries(ridgeline_core PUBLIC ridgeline_base
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

add_library(ridgeline_report STATIC
  report/analysis/analysis.cpp report/analysis/answers.cpp report/analysis/blocks.cpp
  report/analysis/caveats.cpp report/analysis/comparison.cpp report/analysis/diagnosis.cpp
  report/analysis/speedup.cpp report/analysis/roofline.cpp report/analysis/result_set.cpp
  report/analysis/sentences.cpp report/analysis/suggestions.cpp
  report/formats/comparison_table.cpp report/formats/csv.cpp report/formats/gbench.cpp
  report/formats/markdown.cpp report/formats/tables.cpp report/formats/trace_tables.cpp
  report/page/html.cpp report/page/page.cpp report/terminal/cache_table.cpp
  report/terminal/movement_table.cpp report/terminal/table.cpp report/terminal/text.cpp
  report/terminal/summary.cpp report/terminal/verdict.cpp)
target_link_libraries(ridgeline_report PUBLIC ridgeline_core
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
set(page_scripts elements charts overview answers rates caches movement traces table main)
list(TRANSFORM page_scripts REPLACE ".+" "report/page/\\0.js")
ridgeline_embed_page(ridgeline_report report/page/style.css ${page_scripts})

add_library(ridgeline_driver STATIC
  driver/advice.cpp driver/context.cpp driver/count.cpp driver/execute.cpp driver/groups.cpp
  driver/error_log.cpp driver/progress.cpp driver/quick.cpp
  driver/launcher.cpp driver/process.cpp driver/schedule.cpp driver/signals.cpp driver/simulate.cpp
  driver/solve.cpp driver/workers.cpp)
target_link_libraries(ridgeline_driver PUBLIC ridgeline_arrays ridgeline_core PRIVATE fmt::fmt)

add_library(ridgeline_cli STATIC
  cli/compare_command.cpp cli/diffuse_command.cpp cli/diffusion_task.cpp
  cli/heat_options.cpp cli/interleave.cpp
  cli/inventory_commands.cpp cli/matmul_command.cpp cli/options.cpp cli/report_command.cpp
  cli/run_command.cpp cli/shared_options.cpp cli/snapshots.cpp cli/trace_command.cpp
  cli/trace_folder.cpp cli/tune_command.cpp cli/values.cpp)
target_link_libraries(ridgeline_cli PUBLIC ridgeline_driver ridgeline_report ridgeline_trace_analysis
  ridgeline_tuning PRIVATE fmt::fmt CLI11::CLI11)

add_executable(ridgeline cli/main.cpp)
target_link_libraries(ridgeline PRIVATE ridgeline_cli)
set_target_properties(ridgeline PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_subdirectory(trace)

# It changes with every commit.
set_source_files_properties("${build_info}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
ridgeline_untimed(ridgeline_core ridgeline_report ridgeline_driver ridgeline_cli ridgeline)
