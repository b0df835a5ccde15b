# What a worker links, besides Kokkos and CUDA.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(benchmark 1.7 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.5)
