// Works out the rows that a selection comes to, and refuses it before anything is allocated.
#pragma once

#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/core/protocol.hpp"

namespace ridgeline {

/// A row with its identity and its work, not yet run. Throws UsageError if a count overflows.
Record blank_row(const Kernel& kernel, const Variant& variant, const Backend& backend,
                 std::optional<int> threads, const Job& job);

/// Names that this worker does not know select nothing: another worker may know them.
Plan make_plan(const std::vector<Kernel>& kernels, const std::vector<Backend>& backends,
               const Selection& selection, std::int64_t free_host_bytes);

/// Why a row may not use managed memory: it needs over half of what the GPU has free.
std::optional<std::string> managed_refusal(const Record& row, const Backend& backend);

}  // namespace ridgeline
