#pragma once

#include <cstdlib>

#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {

/// Whether the build has MPI. If so, every later mpiexec stays on this machine's shared memory.
inline bool use_mpi() {
  for (const auto& [name, value] :
       {std::pair("OMPI_ALLOW_RUN_AS_ROOT", "1"), std::pair("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
        std::pair("OMPI_MCA_rmaps_base_oversubscribe", "1"), std::pair("OMPI_MCA_pml", "ob1"),
        std::pair("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
        std::pair("OMPI_MCA_btl", "self,vader"),
        std::pair("OMPI_MCA_oob_tcp_if_include", "127.0.0.0/8"),
        std::pair("ASAN_OPTIONS", "detect_leaks=0")}) {  // Open MPI keeps memory to the end
    setenv(name, value, 1);
  }
  return RIDGELINE_WITH_MPI != 0;
}

}  // namespace ridgeline::test
