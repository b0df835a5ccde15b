#include "ridgeline/driver/launcher.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <system_error>

namespace ridgeline {
namespace {

bool is_set(const char* name) {
  return std::getenv(name) != nullptr;
}

void suggest(Environment& environment, const char* name, const char* value) {
  if (!is_set(name)) environment[name] = value;
}

bool is_in_scheduled_job() {
  return is_set("SLURM_JOB_ID") || is_set("PBS_JOBID") || is_set("LSB_JOBID") ||
         is_set("PE_HOSTFILE");
}

/// Settings for Open MPI's mpiexec, which others ignore. The user's own come first.
void suggest_defaults(Environment& environment) {
  // The ranks share out the cores themselves, and have no more rights than any other worker.
  suggest(environment, "OMPI_MCA_hwloc_base_binding_policy", "none");
  suggest(environment, "OMPI_MCA_rmaps_base_oversubscribe", "1");
  suggest(environment, "PRTE_MCA_hwloc_default_binding_policy", "none");
  suggest(environment, "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
  suggest(environment, "OMPI_ALLOW_RUN_AS_ROOT", "1");
  suggest(environment, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
  if (is_in_scheduled_job()) return;
  // Outside a scheduler's job there is one machine, and no network need be opened.
  suggest(environment, "OMPI_MCA_pml", "ob1");
  // By exclusion, so that smcuda stays in where there is one.
  suggest(environment, "OMPI_MCA_btl", "^tcp,openib,ofi,uct,usnic,ugni,portals4");
  suggest(environment, "OMPI_MCA_oob_tcp_if_include", "127.0.0.0/8");
}

[[noreturn]] void become(const Invocation& worker) {
  for (const auto& [name, value] : worker.environment) setenv(name.c_str(), value.c_str(), 1);
  execv(worker.command[0].c_str(), argument_list(worker.command).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + worker.command[0]);
}

}  // namespace

Launched started_as() {
  // Of an interactive step's tasks only the shell runs commands, though mpiexec may start more.
  if (is_set("SLURM_PTY_PORT") && !is_set("OMPI_COMM_WORLD_RANK") && !is_set("MPI_LOCALRANKID"))
    return {};
  for (const auto& [rank, ranks] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"), std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")}) {
    if (is_set(rank) && is_set(ranks)) {
      return {std::atoi(std::getenv(rank)), std::atoi(std::getenv(ranks))};
    }
  }
  return {};
}

Launched launched_as() {
  const Launched started = started_as();
  const bool can_join = is_set("OMPI_COMM_WORLD_RANK") || is_set("PMI_RANK") || is_set("PMIX_RANK");
  // The other tasks still try, and so get an error and not a second copy of the output.
  return can_join || started.rank > 0 ? started : Launched{};
}

bool ranks_are_local(const Worker& worker) {
  return worker.launcher.empty() && started_as().ranks == 1 && !is_in_scheduled_job();
}

Invocation invocation_of(const Worker& worker, const Request& request) {
  Invocation invocation{{worker.path, encode(request)},
                        run_environment(worker.backend(request.backend), request.threads)};
  if (request.ranks == 1) return invocation;
  // Each rank's OpenMP would bind its threads to the same cores.
  invocation.environment.erase("OMP_PROC_BIND");
  invocation.environment.erase("OMP_PLACES");

  const Launched launched = launched_as();
  if (launched.ranks == request.ranks) {
    if (launched.rank > 0) become(invocation);
    return invocation;
  }
  if (launched.ranks > 1) {
    throw UsageError(fmt::format("this needs {} ranks, but the launcher started {}", request.ranks,
                                 launched.ranks));
  }
  std::vector<std::string> words;
  std::istringstream text(worker.launcher);
  for (std::string word; text >> word;) words.push_back(word);
  if (words.empty()) {
    words = {"mpiexec"};
    suggest_defaults(invocation.environment);
  }
  words.insert(words.end(), {"-n", std::to_string(request.ranks)});
  invocation.command.insert(invocation.command.begin(), words.begin(), words.end());
  invocation.is_launcher = true;
  return invocation;
}

}  // namespace ridgeline
