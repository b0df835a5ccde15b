#include <omp.h>
#include <sched.h>

#include <cstdlib>
#include <cstring>

#include "ridgeline/benchmarks/baselines/opencl/place.hpp"

namespace ridgeline::opencl {

BackendKind our_place() {
  return Runs::on_cpu;
}
const char* const missing_device_advice = "a CPU; install PoCL";

bool is_our_processor(cl_device_id device) {
  cl_device_type type = 0;
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
  return (type & CL_DEVICE_TYPE_CPU) != 0;
}

// PoCL's threads inherit the binding of the thread that starts them. Its newer releases read the
// second variable.
void with_our_cores(const std::function<void()>& start) {
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"})
    setenv(name, std::to_string(omp_get_max_threads()).c_str(), 1);
  cpu_set_t own, all;
  sched_getaffinity(0, sizeof own, &own);
  CPU_ZERO(&all);
#pragma omp parallel
  {
    cpu_set_t place;
    sched_getaffinity(0, sizeof place, &place);
#pragma omp critical
    CPU_OR(&all, &all, &place);
  }
  sched_setaffinity(0, sizeof all, &all);
  start();
  sched_setaffinity(0, sizeof own, &own);
}

void copy_operand(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
}

}  // namespace ridgeline::opencl
