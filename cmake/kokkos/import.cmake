# Looks for a Kokkos of `kind` (host or cuda) under `root`, or in the usual places if that is empty,
# and defines ridgeline_kokkos_<kind> if there is one.
function(ridgeline_import_kokkos import_kind import_root)
  string(SHA1 visit "${import_kind} ${import_root}")
  string(SUBSTRING "${visit}" 0 8 visit)
  set(RIDGELINE_USER_KOKKOS_DIR "${Kokkos_DIR}")
  add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/import"
                   "${CMAKE_CURRENT_BINARY_DIR}/kokkos-import/${visit}")
  set(failure "${failure}" PARENT_SCOPE)
endfunction()
