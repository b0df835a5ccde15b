// The options that several commands have.
#pragma once

#include "ridgeline/cli/values.hpp"
#include "ridgeline/driver/solve.hpp"

namespace ridgeline {

void add_worker_options(const Command& command, WorkerOptions& options);
/// Those that choose rows, and say how long to sample them.
void add_selection_options(const Command& command, SelectionOptions& options, Settings& settings);
/// For after --ranks.
void add_rank_options(const Command& command, std::vector<std::int64_t>& grid,
                      std::string& launcher);
/// Returns the one that names the output.
Option add_solve_options(const Command& command, SolveOptions& options,
                         const std::string& usual_precision, const std::string& output);

}  // namespace ridgeline
