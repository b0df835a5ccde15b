# Run at every build: writes `output` with the commit as it is now, if that changes it.
execute_process(COMMAND git -C "${source}" rev-parse --show-prefix HEAD
                OUTPUT_VARIABLE head RESULT_VARIABLE status ERROR_QUIET)
set(commit "std::nullopt")
set(dirty "std::nullopt")
# A prefix before the hash would mean that the source only lies within some other repository.
if(status EQUAL 0 AND head MATCHES "^\n([0-9a-f]+)")
  set(commit "\"${CMAKE_MATCH_1}\"")
  execute_process(COMMAND git -C "${source}" status --porcelain --untracked-files=no
                  OUTPUT_VARIABLE changes)
  set(dirty false)
  if(changes)
    set(dirty true)
  endif()
endif()
configure_file("${source}/src/core/build_info.cpp.in" "${output}" @ONLY)
