# Provides ridgeline_kokkos_host and, with CUDA, ridgeline_kokkos_cuda: an installed Kokkos where
# there is one, and otherwise one built from source.
include("${CMAKE_CURRENT_LIST_DIR}/kokkos/import.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kokkos/from_source.cmake")

# `variable` names the prefix that the user may have chosen; a wrong one is an error, not a hint.
function(ridgeline_provide_kokkos kind variable)
  set(root "${${variable}}")
  if(NOT root)
    set(root "$ENV{${variable}}")
  endif()
  ridgeline_import_kokkos(${kind} "${root}")
  if(TARGET ridgeline_kokkos_${kind})
    return()
  elseif(root)
    message(FATAL_ERROR "${variable}=${root} holds no ${kind} build of Kokkos 3.4 or newer. "
      "Kokkos_ROOT takes a build without GPU back ends, RIDGELINE_CUDA_KOKKOS_ROOT one with CUDA.")
  endif()
  ridgeline_build_kokkos(${kind} prefix)
  ridgeline_import_kokkos(${kind} "${prefix}")
  if(NOT TARGET ridgeline_kokkos_${kind})
    message(FATAL_ERROR "The Kokkos in ${prefix} is damaged; delete that directory and try again.")
  endif()
  set_target_properties(ridgeline_kokkos_${kind} PROPERTIES KOKKOS_OWN_PREFIX "${prefix}")
endfunction()

ridgeline_provide_kokkos(host Kokkos_ROOT)
if(with_cuda)
  ridgeline_provide_kokkos(cuda RIDGELINE_CUDA_KOKKOS_ROOT)
endif()
