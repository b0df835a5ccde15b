// The subcommands. Each returns its exit status, and throws Error for bad input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/cli/diffusion_task.hpp"
#include "ridgeline/cli/schedule.hpp"

namespace ridgeline {

struct RunOptions {
  SelectionOptions selection;
  Settings settings;
  bool cache = false;
  bool simulate = false;  ///< Even where the CPU has counters.
  std::optional<std::string> json;
  std::vector<std::string> command_line;
  int repeat = 1;  ///< Rounds, each through every row in new processes.
};

struct ReportOptions {
  std::vector<std::string> files;
  std::string format;  ///< Empty goes by the output's extension.
  std::optional<std::string> output;
};

struct CompareOptions {
  std::string before, after;  ///< Results files, or with `rounds` the programs to run in turn.
  double threshold = 5;       ///< Per cent.
  int rounds = 0;
  std::vector<std::string> run_arguments, save;
};

struct MatmulCommandOptions {
  SolveOptions common;
  std::string a, b;
};

struct TraceOptions {
  std::vector<std::string> program;  ///< With none, the directory's events are merged.
  std::optional<std::string> directory;
  bool no_mpi = false, print_library = false;
};

int run_command(const RunOptions& options);
int tune_command(const RunOptions& options);
int report_command(const ReportOptions& options);
int compare_command(const CompareOptions& options);
int matmul_command(const MatmulCommandOptions& options);
int diffuse_command(const DiffuseOptions& options);
int trace_command(const TraceOptions& options);
int list_command(const WorkerOptions& options);
int devices_command(const WorkerOptions& options);

}  // namespace ridgeline
