// The `ridgeline` command: its options, and the one place where errors become exit statuses.
#include <iostream>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/launcher.hpp"
#include "ridgeline/cli/options.hpp"
#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

void add_device_option(CLI::App& app, int& device) {
  app.add_option("--device", device, "Which GPU to use (default 0)")
      ->transform(whole_number(0, 1023))
      ->type_name("N");
}

void add_worker_options(CLI::App& app, WorkerOptions& options) {
  add_device_option(app, options.device);
  app.add_option("--worker", options.extra, "Add a worker built elsewhere, or a directory of them")
      ->allow_extra_args(false)
      ->type_name("PATH");
}

void add_selection_options(CLI::App& app, SelectionOptions& options) {
  app.add_option("kernel", options.kernels, "Kernels (default all; see `list`)")
      ->delimiter(',')
      ->type_name("");
  add_list(app, "--backend", options.backends, "A,B",
           "serial, openmp, cuda (default all that are here)");
  add_list(app, "--variant", options.variants, "A,B", "Variants (see `list`)");
  add_list(app, "--precision", options.precisions, "A,B", "f32, f64 (default both)");
  add_list(app, "--size", options.sizes, "S,S",
           "N, MxNxK or NXxNYxNZ (default fitted to the back end)");
  app.add_option("--steps", options.steps, "Time steps (default 12 for diffusion)")
      ->transform(whole_number(1, INT64_MAX))
      ->type_name("N");
  add_list(app, "--threads", options.threads, "N,N",
           "OpenMP threads (default OMP_NUM_THREADS, or one a core)")
      ->transform(whole_number(1, most_threads));
  add_worker_options(app, options.workers);
}

void add_rank_options(CLI::App& app, CLI::Option* ranks, std::string& grid, std::string& launcher) {
  ranks->transform(whole_number(1, 1 << 20));
  app.add_option("--grid", grid, "Ranks along each axis (default the least surface)")
      ->type_name("PXxPYxPZ");
  app.add_option("--launcher", launcher, "What starts the ranks, given -n N (default mpiexec)")
      ->envname("RIDGELINE_LAUNCHER")
      ->type_name("COMMAND");
}

void add_memory_option(CLI::App& app, SelectionOptions& options) {
  const auto take = [&](const std::string& value) {
    // Its value may be left out, and a kernel's name then follows at once. This runs after the
    // other kernels have been stored, since it is declared after them.
    const bool is_kernel = value == "matmul" || value == "diffusion";
    if (is_kernel) options.kernels.push_back(value);
    options.memory = CLI::detail::split(is_kernel || value.empty() ? "all" : value, ',');
  };
  app.add_option_function<std::string>(
         "--memory", take,
         "Ways to hold the data on a GPU: resident, once-pageable, once-pinned, step-pageable and "
         "step-pinned; only by name, managed and managed-prefetch")
      ->expected(0, 1)
      ->default_str("all")
      ->type_name("[A,B]");
}

void add_time_options(CLI::App& app, Settings& settings) {
  app.add_option("--min-time", settings.min_time, "Sample each row for this long (default 0.25)")
      ->check(positive_number())
      ->type_name("SECONDS");
  app.add_option("--time-limit", settings.time_limit,
                 "Give up on a row after this long (default 30)")
      ->check(positive_number())
      ->type_name("SECONDS");
}

void add_report(CLI::App& parent, ReportOptions& options, int& status) {
  CLI::App& app = *parent.add_subcommand("report", "Render saved results, from any machines");
  app.add_option("results", options.files, "Files saved by `run --json`, and traces")
      ->required()
      ->type_name("");
  app.add_option("--format", options.format, "The default goes by -o's extension, or is table")
      ->check(CLI::IsMember({"table", "markdown", "csv", "gbench", "html"}));
  app.add_option("-o,--output", options.output, "Write here, not to stdout")->type_name("FILE");
  app.callback([&] { status = report_command(options); });
}

void add_compare(CLI::App& parent, CompareOptions& options, int& status) {
  CLI::App& app = *parent.add_subcommand("compare", "Find what became slower, faster or wrong");
  app.add_option("old", options.before, "Saved results")->required()->type_name("");
  app.add_option("new", options.after, "Saved results")->required()->type_name("");
  app.add_option("arguments", options.run_arguments, "After --, with --interleave: those of `run`")
      ->type_name("");
  app.add_option("--threshold", options.threshold, "The least change that counts (default 5)")
      ->check(positive_number(true))
      ->type_name("PERCENT");
  CLI::Option* const rounds =
      app.add_option("--interleave", options.rounds,
                     "OLD and NEW are ridgeline programs: run them in turn, N times each")
          ->transform(whole_number(1, 1000))
          ->type_name("N");
  add_list(app, "--save", options.save, "OLD,NEW", "Save the results of those runs")->needs(rounds);
  app.callback([&] {
    if (!options.save.empty() && options.save.size() != 2) {
      throw UsageError("--save takes two files, as in old.json,new.json");
    }
    status = compare_command(options);
  });
}

/// Returns the option that names the output.
CLI::Option* add_solve_options(CLI::App& app, SolveOptions& options, const std::string& output) {
  app.add_option("--backend", options.backend,
                 "cuda, openmp or serial (default the first that fits)")
      ->type_name("B");
  app.add_option("--variant", options.variant, "See `list` (default tuned)")->type_name("V");
  app.add_option("--precision", options.precision, "f32 or f64 (default f32 if every input is)")
      ->type_name("P");
  app.add_option("--threads", options.threads, "OpenMP threads")
      ->transform(whole_number(1, most_threads))
      ->type_name("N");
  add_device_option(app, options.device);
  return app.add_option("-o,--output", options.output, output)->type_name("FILE");
}

void add_matmul(CLI::App& parent, MatmulCommandOptions& options, int& status) {
  CLI::App& app = *parent.add_subcommand("matmul", "Multiply two matrices from .npy files");
  app.add_option("a", options.a, "M by K")->required()->type_name("");
  app.add_option("b", options.b, "K by N")->required()->type_name("");
  add_solve_options(app, options.common, "The product, as .npy")->required();
  app.callback([&] { status = matmul_command(options); });
}

void add_diffuse(CLI::App& parent, DiffuseOptions& options, int& status) {
  CLI::App& app =
      *parent.add_subcommand("diffuse", "Diffuse a .npy field, or the teaching problem");
  app.add_option("--size", options.size, "Of the teaching problem: N or NXxNYxNZ (default 128)")
      ->type_name("S");
  app.add_option("--input", options.input, "A field of one to three axes; the last is x")
      ->excludes("--size")
      ->type_name("FILE");
  app.add_option("--kappa", options.kappa, "Diffusivity (default 0.1)")
      ->check(positive_number())
      ->type_name("K");
  add_list(app, "--dx", options.spacing, "H,H",
           "Spacing: one value, or one an axis in the array's order (default 1 / longest extent)")
      ->check(positive_number());
  app.add_option("--dt", options.dt, "Time step (default 0.1 dx^2 / kappa, which is stable)")
      ->check(positive_number())
      ->type_name("T");
  app.add_option("--steps", options.steps, "Time steps")
      ->transform(whole_number(0, INT64_MAX))
      ->type_name("N");
  app.add_option("--until", options.until, "Time to reach (default 0.1 for the teaching problem)")
      ->check(positive_number(true))
      ->excludes("--steps")
      ->type_name("T");
  CLI::Option* const output = add_solve_options(app, options.common, "The result, as .npy or .vti");
  app.add_option("--snapshot-every", options.snapshot_every, "Also save every N steps, beside -o")
      ->transform(whole_number(1, INT64_MAX))
      ->needs(output)
      ->type_name("N");
  SolveOptions& common = options.common;
  const Launched launched = launched_as();
  common.ranks = launched.ranks;
  add_rank_options(app, app.add_option("--ranks", common.ranks, "MPI ranks")->type_name("N"),
                   common.grid, common.launcher);
  app.callback([&, launched] {
    if (launched.rank > 0 && common.ranks > 1)
      common.output.reset();  // rank 0 tells the others where
    status = diffuse_command(options);
  });
}

void add_trace(CLI::App& parent, TraceOptions& options, int& status) {
  CLI::App& app =
      *parent.add_subcommand("trace", "Show where a Kokkos, CUDA or MPI program's time goes");
  app.add_option("program", options.program, "After --; with none, merges what DIR already holds")
      ->type_name("");
  app.add_option("-o,--output", options.directory, "Where the trace goes (default ridgeline-trace)")
      ->type_name("DIR");
  app.add_flag("--no-mpi", options.no_mpi, "Leave MPI alone, for a program built with another one");
  app.add_flag("--library", options.print_library,
               "Print the library that a batch script puts in LD_PRELOAD");
  app.positionals_at_end();
  app.callback([&] { status = trace_command(options); });
}

int dispatch(int count, char** arguments) {
  CLI::App app("Benchmarks kernels written once, on every back end, against hand-written code.",
               "ridgeline");
  app.set_version_flag("--version", "ridgeline " + version());
  app.require_subcommand(0, 1);
  int status = 0;

  RunOptions run;
  run.command_line.assign(arguments, arguments + count);
  run.command_line.front() = "ridgeline";
  CLI::App& run_app = *app.add_subcommand("run", "Time and check kernels");
  add_selection_options(run_app, run.selection);
  add_time_options(run_app, run.settings);
  add_list(run_app, "--shape", run.selection.shapes, "A,B",
           "Tile shapes of the tuned variants, or all");
  run_app.add_flag("--cold", run.settings.cold, "Empty the caches before every run");
  run_app.add_option("--json", run.json, "Save the results")->type_name("FILE");
  run_app.add_option("--repeat", run.repeat, "Pool N rounds through all rows, in new processes")
      ->transform(whole_number(1, 1000))
      ->type_name("N");
  add_memory_option(run_app, run.selection);
  CLI::Option* const ranks =
      add_list(run_app, "--ranks", run.selection.ranks, "N,N", "MPI ranks, for diffusion");
  add_rank_options(run_app, ranks, run.selection.grid, run.selection.workers.launcher);
  run_app.get_option("--grid")->needs(ranks);
  run_app.add_flag("--weak", run.selection.weak, "--size is that of each rank's block")
      ->needs(ranks);
  run_app.add_flag("--sweep", run.selection.sweep, "Sizes from the first cache out to memory")
      ->excludes("--size");
  CLI::Option* const cache =
      run_app.add_flag("--cache", run.cache, "Add cache figures, the roofline and diagnoses");
  run_app.add_flag("--simulate", run.simulate, "Simulate the CPU's caches even if it has counters")
      ->needs(cache);
  run_app.add_flag("--roofline", run.selection.add_ceilings, "Add the roofline alone");
  run_app
      .add_flag_callback(
          "--once", [&] { run.settings.pass = Pass::once; },
          "Run each row once, for a profiler or debugger")
      ->excludes(cache);
  run_app.callback([&] {
    run.selection.add_ceilings = run.selection.add_ceilings || run.cache;
    status = run_command(run);
  });

  CLI::App& tune_app =
      *app.add_subcommand("tune", "Time the compiled tile shapes and save the winners");
  add_selection_options(tune_app, run.selection);
  add_time_options(tune_app, run.settings);
  tune_app.callback([&] { status = tune_command(run); });

  ReportOptions report;
  add_report(app, report, status);
  CompareOptions compare;
  add_compare(app, compare, status);

  MatmulCommandOptions matmul;
  add_matmul(app, matmul, status);
  DiffuseOptions diffuse;
  add_diffuse(app, diffuse, status);

  TraceOptions trace;
  add_trace(app, trace, status);

  WorkerOptions workers;
  CLI::App& list_app = *app.add_subcommand("list", "Show the kernels and their variants");
  add_worker_options(list_app, workers);
  list_app.callback([&] { status = list_command(workers); });
  CLI::App& devices_app = *app.add_subcommand("devices", "Show the processors and back ends");
  add_worker_options(devices_app, workers);
  devices_app.callback([&] { status = devices_command(workers); });

  std::string names;
  bool known = count > 1 && arguments[1][0] == '-';
  for (const CLI::App* command : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + command->get_name();
    known = known || (count > 1 && command->get_name() == arguments[1]);
  }
  if (!known) {
    throw UsageError(
        (count > 1 ? "unknown command '" + std::string(arguments[1]) + "'" : "no command") +
        "; choose from " + names + ", or see --help");
  }
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& fault) {
    throw UsageError(std::string(fault.what()) + "; see --help");
  }
  return status;
}

}  // namespace
}  // namespace ridgeline

int main(int count, char** arguments) {
  try {
    const int status = ridgeline::dispatch(count, arguments);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "stdout");
    return status;
  } catch (const ridgeline::Error& fault) {
    std::cerr << "ridgeline: " << fault.what() << '\n';
    return static_cast<int>(fault.status());
  } catch (const std::exception& fault) {
    std::cerr << "ridgeline: " << fault.what() << '\n';
    return static_cast<int>(ridgeline::ExitStatus::failed);
  }
}
