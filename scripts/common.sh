# Shared by scripts/run and scripts/test: installs what is missing, configures and builds.
# shellcheck shell=bash
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# Whether the compiler finds a header, be it from a package, a module or a prefix.
has_header() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:${CONDA_PREFIX:-}"
  for prefix in "${prefixes[@]}"; do
    [ -n "$prefix" ] && [ -e "$prefix/include/$1" ] && return
  done
  echo "#if !__has_include(<$1>)
#error
#endif" | "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1
}

# Each argument is PACKAGE=PROGRAM, PACKAGE=HEADER or PACKAGE=/PATH; a leading ? marks one that we
# can do without.
install_missing() {
  local item needed=() wanted=() as_root=()
  for item in "$@"; do
    case ${item#*=} in
      *.h | *.hpp) has_header "${item#*=}" && continue ;;
      /*) [ -e "${item#*=}" ] && continue ;;
      *) command -v "${item#*=}" >/dev/null && continue ;;
    esac
    item=${item%%=*}
    if [[ $item == \?* ]]; then wanted+=("${item#\?}"); else needed+=("$item"); fi
  done
  [ $((${#needed[@]} + ${#wanted[@]})) -gt 0 ] || return 0

  # Optional packages are tried once for each build directory, since apt is slow without a network.
  local tried=$build/.not-installed
  if command -v apt-get >/dev/null && { [ ${#needed[@]} -gt 0 ] || ! grep -qsxF "${wanted[*]}" "$tried"; }; then
    # A password is asked for only at a terminal, and only for what is needed.
    if [ "$(id -u)" != 0 ] && command -v sudo >/dev/null; then
      if sudo -n true 2>/dev/null || { [ -t 0 ] && [ ${#needed[@]} -gt 0 ]; }; then as_root=(sudo); fi
    fi
    if [ "$(id -u)" = 0 ] || [ ${#as_root[@]} -gt 0 ]; then
      echo "ridgeline: installing with apt-get:" "${needed[@]}" "${wanted[@]}"
      rm -f "$build/.configured"
      "${as_root[@]}" apt-get -qq update || echo "ridgeline: some package lists could not be read"
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
        "${needed[@]}" "${wanted[@]}" </dev/null && return
      mkdir -p "$build" && echo "${wanted[*]}" >>"$tried"
    fi
  fi
  [ ${#wanted[@]} = 0 ] || echo "ridgeline: going on without the optional ${wanted[*]}"
  [ ${#needed[@]} = 0 ] || echo "ridgeline: cannot install these (Debian's names): ${needed[*]}.
Install them, or put their prefixes in CMAKE_PREFIX_PATH. Trying the build all the same."
}

# shellcheck disable=SC2034
build_packages=("g++=${CXX:-c++}" cmake=cmake pkg-config=pkg-config libbenchmark-dev=benchmark/benchmark.h
  libcli11-dev=CLI/CLI.hpp libfmt-dev=fmt/format.h nlohmann-json3-dev=nlohmann/json.hpp
  libhwloc-dev=hwloc.h '?ninja-build=ninja' '?libopenblas-dev=openblas_config.h'
  '?valgrind=valgrind')
if [ "${RIDGELINE_MPI:-}" != OFF ]; then
  build_packages+=('?openmpi-bin=mpiexec')
  # That package brings an mpicxx, but not the headers.
  echo '#include <mpi.h>' | mpicxx -E -x c++ - >/dev/null 2>&1 || build_packages+=('?libopenmpi-dev=mpi.h')
fi
if [ "${RIDGELINE_MODELS:-}" = ON ]; then
  build_packages+=(ocl-icd-opencl-dev=CL/cl.h pocl-opencl-icd=/etc/OpenCL/vendors/pocl.icd)
  if command -v nvcc >/dev/null && gcc_version=$("${CXX:-c++}" -dumpversion); then
    build_packages+=("gcc-$gcc_version-offload-nvptx=$(uname -m)-linux-gnu-accel-nvptx-none-gcc-$gcc_version")
  fi
fi

# Configures on first use, and again when an option in the environment or an argument differs from
# the cache. Options that are not mentioned stay as they were.
configure() {
  local name option options=("$@") stale=
  for name in RIDGELINE_CUDA RIDGELINE_CUDA_ARCH RIDGELINE_CPU_ARCH RIDGELINE_CUDA_KOKKOS_ROOT \
    RIDGELINE_DEPS_DIR RIDGELINE_MODELS RIDGELINE_MPI RIDGELINE_WERROR Kokkos_ROOT; do
    [ -z "${!name+set}" ] || options+=("$name=${!name}")
  done
  for option in "${options[@]}"; do
    sed 's/:[A-Z]*=/=/' "$build/CMakeCache.txt" 2>/dev/null | grep -xF "$option" >/dev/null || stale=yes
  done
  # A build directory shared between a login node and a GPU node should notice the GPU.
  if [ ! -e "$build/libexec/ridgeline/ridgeline-worker-cuda" ] && nvidia-smi -L >/dev/null 2>&1; then
    stale=yes
  fi
  [ -n "$stale" ] || [ ! -e "$build/.configured" ] || return 0

  options=("${options[@]/#/-D}")
  if [ ! -e "$build/CMakeCache.txt" ] && command -v ninja >/dev/null; then options+=(-GNinja); fi
  rm -f "$build/.configured"
  cmake -S "$root" -B "$build" "${options[@]}"
  touch "$build/.configured"
}

compile() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" "$@"
}
