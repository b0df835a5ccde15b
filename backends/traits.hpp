// The traits of every back end that this Kokkos has.
#pragma once

#include "ridgeline/backends/openmp/traits.hpp"
#include "ridgeline/backends/serial/traits.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "ridgeline/backends/cuda/traits.hpp"
#endif
