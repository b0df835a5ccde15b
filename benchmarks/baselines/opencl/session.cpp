#include "ridgeline/benchmarks/baselines/opencl/session.hpp"

#include <cstdlib>
#include <stdexcept>

#include "ridgeline/benchmarks/baselines/opencl/place.hpp"

namespace ridgeline::opencl {
namespace {

template <class Query, class... Subject>
std::string text_from(const Query& query, Subject... subject) {
  std::size_t length = 0;
  query(subject..., 0, nullptr, &length);
  std::vector<char> text(length + 1);
  query(subject..., length, text.data(), nullptr);
  return text.data();
}

std::pair<cl_platform_id, cl_device_id> find_device() {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &count);
  for (cl_platform_id platform : platforms) {
    std::array<cl_device_id, 64> devices{};
    if (platform == nullptr || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(),
                                              devices.data(), &count) != CL_SUCCESS)
      continue;
    for (cl_device_id device : devices) {
      if (device != nullptr && is_our_processor(device)) return {platform, device};
    }
  }
  throw std::runtime_error(std::string("no OpenCL platform offers ") + missing_device_advice);
}

}  // namespace

void check(cl_int status, const char* what) {
  if (status != CL_SUCCESS)
    throw std::runtime_error("OpenCL error " + std::to_string(status) + " while " + what);
}

Session::Session(const std::string& source, const std::string& options, const char* entry) {
  cl_int status = CL_SUCCESS;
  cl_device_id device = nullptr;
  with_our_cores([&] {
    const auto [platform, found] = find_device();
    device = found;
    description_ = text_from(clGetPlatformInfo, platform, CL_PLATFORM_NAME) + " " +
                   text_from(clGetDeviceInfo, device, CL_DRIVER_VERSION);
    context_ = {clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status), clReleaseContext};
  });
  check(status, "opening the device");
  queue_ = {clCreateCommandQueue(context_.get(), device, 0, &status), clReleaseCommandQueue};
  check(status, "making a queue");

  const char* text = source.c_str();
  const Owned<cl_program> program(
      clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &status), clReleaseProgram);
  check(status, "reading the program");
  const char* const more = std::getenv("RIDGELINE_OPENCL_OPTIONS");
  if (clBuildProgram(program.get(), 1, &device,
                     (options + " " + (more != nullptr ? more : "")).c_str(), nullptr,
                     nullptr) != CL_SUCCESS) {
    throw std::runtime_error(
        "the OpenCL build failed on " + description_ + ": " +
        text_from(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG));
  }
  kernel_ = {clCreateKernel(program.get(), entry, &status), clReleaseKernel};
  check(status, "finding the kernel");
}

cl_mem Session::buffer(std::size_t bytes, const void* operand) {
  std::vector<char> staged(operand != nullptr ? bytes : 0);
  if (operand != nullptr) copy_operand(staged.data(), operand, bytes);
  cl_int status = CL_SUCCESS;
  cl_mem memory = clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
  check(status, "allocating");
  buffers_.emplace_back(memory, clReleaseMemObject);
  if (operand != nullptr)
    check(clEnqueueWriteBuffer(queue_.get(), memory, CL_TRUE, 0, bytes, staged.data(), 0, nullptr,
                               nullptr),
          "copying in");
  return memory;
}

void Session::poison(cl_mem memory, std::size_t bytes) const {
  const cl_int all_bits = -1;
  check(clEnqueueFillBuffer(queue_.get(), memory, &all_bits, sizeof all_bits, 0, bytes, 0, nullptr,
                            nullptr),
        "poisoning");
  finish();
}

void Session::collect(cl_mem memory, void* target, std::size_t bytes) const {
  std::vector<char> staged(bytes);
  check(clEnqueueReadBuffer(queue_.get(), memory, CL_TRUE, 0, bytes, staged.data(), 0, nullptr,
                            nullptr),
        "copying out");
  copy_operand(target, staged.data(), bytes);
}

}  // namespace ridgeline::opencl
