// The back end of every execution space that this Kokkos has: its own, or else the generic one.
#pragma once

#include "ridgeline/backends/host/traits.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "ridgeline/backends/cuda/traits.hpp"
#endif
