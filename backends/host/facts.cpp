#include "ridgeline/backends/host/facts.hpp"

#include <hwloc.h>
#include <omp.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <memory>
#include <stdexcept>

#include "ridgeline/backends/host/cpu_name.hpp"
#include "ridgeline/backends/host/limits.hpp"

namespace ridgeline {
namespace {

/// OpenMP binds the first thread as the program loads, and only its places remember the other CPUs.
void restrict_to_places(hwloc_topology_t topology) {
  hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) hwloc_bitmap_set(cpus, id);
  }
  hwloc_topology_restrict(topology, cpus, 0);
  hwloc_bitmap_free(cpus);
}

/// Read once, before we bind any thread.
hwloc_topology_t own_topology() {
  static const auto owner = [] {
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0) throw std::runtime_error("hwloc could not start");
    std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> loaded(topology,
                                                                       hwloc_topology_destroy);
    const bool bound = omp_get_proc_bind() != omp_proc_bind_false && omp_get_num_places() > 0;
    hwloc_topology_set_flags(topology,
                             HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM |
                                 (bound ? 0 : HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING));
    if (hwloc_topology_load(topology) != 0)
      throw std::runtime_error("hwloc could not read the CPU");
    if (bound) restrict_to_places(topology);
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

bool may_run_on(const std::string& cpus) {
  hwloc_bitmap_t set = hwloc_bitmap_alloc();
  hwloc_bitmap_list_sscanf(set, cpus.c_str());
  const bool any =
      hwloc_bitmap_intersects(set, hwloc_topology_get_topology_cpuset(own_topology())) != 0;
  hwloc_bitmap_free(set);
  return any;
}

Processor describe_cpu() {
  hwloc_topology_t topology = own_topology();
  Processor cpu;
  hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
  const char* model =
      package != nullptr ? hwloc_obj_get_info_by_name(package, "CPUModel") : nullptr;
  cpu.name = model != nullptr ? model : cpu_name(std::ifstream("/proc/cpuinfo"));
  if (cpu.name.empty()) cpu.name = "unknown CPU";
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
  const Limits limits = read_limits();
  cpu.free_bytes = limits.free_bytes;
  cpu.cpu_quota = limits.cpu_quota;
  const int threads = omp_get_max_active_levels() > 0 ? omp_get_thread_limit() : 1;
  if (threads < INT_MAX) cpu.thread_limit = threads;
  return cpu;
}

}  // namespace ridgeline
