#include "ridgeline/benchmarks/ceilings/copy.hpp"
#include "ridgeline/benchmarks/ceilings/load.hpp"
#include "ridgeline/benchmarks/ceilings/peak.hpp"
#include "ridgeline/benchmarks/ceilings/triad.hpp"
#include "ridgeline/benchmarks/workloads/diffusion.hpp"
#include "ridgeline/benchmarks/workloads/matmul.hpp"

namespace ridgeline {
namespace {

[[maybe_unused]] const bool registered =
    register_kernel<MatmulBenchmark>() && register_kernel<DiffusionBenchmark>() &&
    register_kernel<CopyCeiling>() && register_kernel<TriadCeiling>() &&
    register_kernel<LoadCeiling>() && register_kernel<PeakCeiling>();

}  // namespace
}  // namespace ridgeline
