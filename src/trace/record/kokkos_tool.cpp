// The Kokkos Tools interface, which Kokkos finds by these names. It needs no Kokkos header.
#include <dlfcn.h>

#include <array>
#include <cstring>

#include "ridgeline/trace/record/recorder.hpp"

namespace ridgeline::trace {
namespace {

struct SpaceHandle {
  std::array<char, 64> name;
};

/// Events that end in the reverse of the order in which they began. It has no destructor, since
/// Kokkos may finalise after a thread's own have run.
class OpenEvents {
 public:
  void push(Event* event) {
    if (depth_ < events_.size()) events_[depth_] = event;
    ++depth_;
  }
  void pop() {
    if (depth_ > 0 && --depth_ < events_.size()) finish(events_[depth_]);
  }

 private:
  std::array<Event*, 256> events_{};
  std::size_t depth_ = 0;
};

thread_local OpenEvents regions, copies;

void begin_kernel(const char* name, std::uint32_t device, std::uint64_t* handle) {
  constexpr std::array backends{"Serial",       "OpenMP", "Cuda",    "HIP",
                                "OpenMPTarget", "HPX",    "Threads", "SYCL"};
  const std::size_t backend = device >> 24U;
  const std::uint32_t detail = name_of(backend < backends.size() ? backends.at(backend) : "");
  const std::uint32_t label = name_of(name);
  *handle = reinterpret_cast<std::uintptr_t>(record({now(), 0, 0, Kind::kernel, label, detail}));
}

void finish_handle(std::uint64_t handle) {
  finish(reinterpret_cast<Event*>(handle));  // NOLINT(performance-no-int-to-ptr)
}

void note_memory(const SpaceHandle& space, std::int64_t bytes) {
  const std::int64_t time = now();
  record(
      {time, time, bytes, Kind::allocation, name_of("Kokkos " + std::string(space.name.data()))});
}

/// Starts CUPTI if the program uses CUDA. The driver has already done so if we were preloaded.
bool has_gpu_records() {
  if (dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) == nullptr) return false;
  void* const library = dlopen(sibling_library("libridgeline-trace-cuda.so").c_str(), RTLD_LAZY);
  if (library == nullptr) return false;
  const auto start = reinterpret_cast<bool (*)()>(dlsym(library, "ridgeline_trace_gpu"));
  return start != nullptr && start();
}

}  // namespace

extern "C" {

void kokkosp_init_library(int /*sequence*/, std::uint64_t /*version*/, std::uint32_t /*devices*/,
                          void* /*device_facts*/) {
  name_of("");
}

/// Without the GPU's own records, only a fence around each launch can time it.
void kokkosp_request_tool_settings(std::uint32_t /*count*/, bool* requires_global_fencing) {
  *requires_global_fencing = !has_gpu_records();
}

void kokkosp_begin_parallel_for(const char* name, std::uint32_t device, std::uint64_t* handle) {
  begin_kernel(name, device, handle);
}
void kokkosp_begin_parallel_reduce(const char* name, std::uint32_t device, std::uint64_t* handle) {
  begin_kernel(name, device, handle);
}
void kokkosp_begin_parallel_scan(const char* name, std::uint32_t device, std::uint64_t* handle) {
  begin_kernel(name, device, handle);
}
void kokkosp_end_parallel_for(std::uint64_t handle) {
  finish_handle(handle);
}
void kokkosp_end_parallel_reduce(std::uint64_t handle) {
  finish_handle(handle);
}
void kokkosp_end_parallel_scan(std::uint64_t handle) {
  finish_handle(handle);
}

void kokkosp_push_profile_region(const char* name) {
  regions.push(begin(Kind::region, name));
}
void kokkosp_pop_profile_region() {
  regions.pop();
}

void kokkosp_begin_deep_copy(SpaceHandle to, const char* /*to_label*/, const void* /*to_data*/,
                             SpaceHandle from, const char* from_label, const void* /*from_data*/,
                             std::uint64_t bytes) {
  // Kokkos reports the filling of a view as a copy from the host. Its label for the value depends
  // on whether the call names an execution space.
  const std::string_view source = from_label;
  const bool is_fill =
      std::strcmp(from.name.data(), "Host") == 0 && (source == "Scalar" || source == "(none)");
  copies.push(is_fill ? nullptr
                      : begin(Kind::copy, std::string(from.name.data()) + " to " + to.name.data(),
                              static_cast<std::int64_t>(bytes)));
}
void kokkosp_end_deep_copy() {
  copies.pop();
}

void kokkosp_allocate_data(SpaceHandle space, const char* /*label*/, const void* /*data*/,
                           std::uint64_t bytes) {
  note_memory(space, static_cast<std::int64_t>(bytes));
}
void kokkosp_deallocate_data(SpaceHandle space, const char* /*label*/, const void* /*data*/,
                             std::uint64_t bytes) {
  note_memory(space, -static_cast<std::int64_t>(bytes));
}

}  // extern "C"

}  // namespace ridgeline::trace
