// An OpenCL device that is the worker's own processor, with one program and its buffers.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace ridgeline::opencl {

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

void check(cl_int status, const char* what);

class Session {
 public:
  /// Throws if there is no such device, or with the compiler's log if `source` does not build.
  Session(const std::string& source, const std::string& options, const char* entry);

  /// The platform and the device.
  const std::string& description() const { return description_; }

  /// `operand` is in the worker's own memory, as is the target of collect().
  cl_mem buffer(std::size_t bytes, const void* operand = nullptr);
  void poison(cl_mem memory, std::size_t bytes) const;
  void collect(cl_mem memory, void* target, std::size_t bytes) const;

  template <class... Arguments>
  void launch(const std::array<std::size_t, 3>& groups, const std::array<std::size_t, 3>& group,
              const Arguments&... arguments) const {
    cl_uint position = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle
    (check(clSetKernelArg(kernel_.get(), position++, sizeof arguments, &arguments),
           "setting an argument"),
     ...);
    const std::array all{groups[0] * group[0], groups[1] * group[1], groups[2] * group[2]};
    check(clEnqueueNDRangeKernel(queue_.get(), kernel_.get(), 3, nullptr, all.data(), group.data(),
                                 0, nullptr, nullptr),
          "launching");
  }
  void finish() const { check(clFinish(queue_.get()), "running"); }

 private:
  std::string description_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  Owned<cl_kernel> kernel_;
  std::vector<Owned<cl_mem>> buffers_;
};

}  // namespace ridgeline::opencl
