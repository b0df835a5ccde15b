#include "ridgeline/backends/common/host_facts.hpp"

#include <hwloc.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <fstream>
#include <memory>
#include <stdexcept>

namespace ridgeline {
namespace {

std::int64_t total_host_bytes() {
  return std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
}

/// The number after the word `key` in a file, or with no key, the number that it starts with.
std::optional<std::int64_t> number_in(const std::filesystem::path& path,
                                      const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) {
  }
  std::int64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// Read once, before any thread is bound.
hwloc_topology_t own_topology() {
  static const auto owner = [] {
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0) throw std::runtime_error("hwloc could not start");
    std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> loaded(topology,
                                                                       hwloc_topology_destroy);
    hwloc_topology_set_flags(
        topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM | HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING);
    if (hwloc_topology_load(topology) != 0)
      throw std::runtime_error("hwloc could not read the CPU");
    return loaded;
  }();
  return owner.get();
}

std::string list_of(hwloc_const_bitmap_t cpus) {
  std::string text(hwloc_bitmap_list_snprintf(nullptr, 0, cpus), ' ');
  hwloc_bitmap_list_snprintf(text.data(), text.size() + 1, cpus);
  return text;
}

}  // namespace

std::string allowed_cpus() {
  return list_of(hwloc_topology_get_topology_cpuset(own_topology()));
}

std::vector<std::string> share_cpus(int count) {
  hwloc_obj_t root = hwloc_get_root_obj(own_topology());
  std::vector<hwloc_cpuset_t> sets(count);
  hwloc_distrib(own_topology(), &root, 1, sets.data(), count, INT_MAX, 0);
  std::vector<std::string> parts;
  for (hwloc_cpuset_t set : sets) {
    parts.push_back(list_of(set));
    hwloc_bitmap_free(set);
  }
  return parts;
}

void bind_thread(const std::string& cpus) {
  hwloc_bitmap_t set = hwloc_bitmap_alloc();
  hwloc_bitmap_list_sscanf(set, cpus.c_str());
  hwloc_set_cpubind(own_topology(), set, HWLOC_CPUBIND_THREAD);
  hwloc_bitmap_free(set);
}

std::int64_t free_host_bytes() {
  std::int64_t free =
      number_in("/proc/meminfo", "MemAvailable:").value_or(total_host_bytes() / 1024) * 1024;
  // Containers and batch jobs are limited by their group or by one above it.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.rfind("0::/", 0) != 0) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      const std::filesystem::path folder = "/sys/fs/cgroup" / group;
      if (const auto limit = number_in(folder / "memory.max")) {
        free = std::min(free, *limit - number_in(folder / "memory.stat", "anon").value_or(0));
      }
      if (group.empty()) break;
    }
  }
  return free;
}

Processor describe_cpu() {
  hwloc_topology_t topology = own_topology();
  Processor cpu;
  hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
  const char* model =
      package != nullptr ? hwloc_obj_get_info_by_name(package, "CPUModel") : nullptr;
  cpu.name = model != nullptr ? model : "unknown CPU";
  cpu.name.erase(cpu.name.find_last_not_of(' ') + 1);
  cpu.threads = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
  const int cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE);
  cpu.cores = cores > 0 ? cores : cpu.threads;
  cpu.numa_nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE);
  for (const hwloc_obj_type_t type : {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE}) {
    hwloc_obj_t object = hwloc_get_obj_by_type(topology, type, 0);
    if (object == nullptr) continue;
    const auto& facts = object->attr->cache;
    CacheLevel& cache = cpu.caches.emplace_back();
    cache.level = static_cast<int>(facts.depth);
    cache.bytes = static_cast<std::int64_t>(facts.size);
    cache.instances = hwloc_get_nbobjs_by_type(topology, type);
    if (facts.associativity > 0) cache.ways = facts.associativity;
    if (facts.linesize > 0) cache.line_bytes = static_cast<int>(facts.linesize);
  }
  cpu.memory_bytes = total_host_bytes();
  cpu.free_bytes = free_host_bytes();
  return cpu;
}

}  // namespace ridgeline
