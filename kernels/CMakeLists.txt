# Headers only. They compile against whichever Kokkos the user of this target links.
add_library(ridgeline_kernels INTERFACE)
add_library(ridgeline::kernels ALIAS ridgeline_kernels)
target_link_libraries(ridgeline_kernels INTERFACE ridgeline_tuning)
