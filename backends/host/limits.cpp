#include "ridgeline/backends/host/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

/// The number after the word `key` in a file, or with no key, the number that it starts with.
std::optional<std::int64_t> number_in(const fs::path& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) {
  }
  std::int64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The folders of this process's groups and of all above them, any of which may set a limit.
std::vector<fs::path> group_folders(const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, name; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, name);) {
    // Version 1 mounts a hierarchy under the list of its controllers, with a link for each.
    std::vector<std::string> mounts{controllers};
    if (("," + controllers + ",").find(",cpu,") != std::string::npos) mounts.emplace_back("cpu");
    for (const std::string& mount : mounts) {
      for (fs::path group = fs::path(name).relative_path();; group = group.parent_path()) {
        folders.push_back(root / "sys/fs/cgroup" / mount / group);
        if (group.empty()) break;
      }
    }
  }
  return folders;
}

/// What the kernel cannot reclaim from a group. It counts shared memory and tmpfs files as page
/// cache, but cannot drop them.
std::int64_t held_in(const fs::path& folder, std::initializer_list<const char*> kinds) {
  std::int64_t bytes = 0;
  for (const char* kind : kinds) bytes += number_in(folder / "memory.stat", kind).value_or(0);
  return bytes;
}

std::optional<double> quota_in(const fs::path& folder) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> time >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> time;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? std::optional(time / period) : std::nullopt;
}

}  // namespace

std::int64_t total_host_bytes() {
  return std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
}

Limits read_limits(const fs::path& root) {
  Limits limits{
      number_in(root / "proc/meminfo", "MemAvailable:").value_or(total_host_bytes() / 1024) * 1024,
      {}};
  const auto allow = [&](std::optional<std::int64_t> most, std::int64_t used) {
    if (most) limits.free_bytes = std::clamp<std::int64_t>(*most - used, 0, limits.free_bytes);
  };
  for (const fs::path& folder : group_folders(root)) {
    if (const auto most = number_in(folder / "memory.max")) {
      allow(most, held_in(folder, {"anon", "shmem", "kernel_stack", "pagetables",
                                   "slab_unreclaimable", "sock"}));
    }
    if (const auto most = number_in(folder / "memory.limit_in_bytes"))
      allow(most, held_in(folder, {"total_rss", "total_shmem"}));
    if (const auto quota = quota_in(folder))
      limits.cpu_quota = std::min(*quota, limits.cpu_quota.value_or(*quota));
  }
  for (const auto& [resource, used] :
       {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur > INT64_MAX) continue;
    allow(static_cast<std::int64_t>(limit.rlim_cur),
          1024 * number_in(root / "proc/self/status", used).value_or(0));
  }
  return limits;
}

}  // namespace ridgeline
