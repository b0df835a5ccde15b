// The kernels on one back end, behind an interface without Kokkos: one file goes through nvcc.
#pragma once

#include <memory>
#include <string>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/core/box.hpp"
#include "ridgeline/core/diffusion_parameters.hpp"

namespace ridgeline {

/// An array in the back end's memory, and the host's way to it; on a CPU they are one.
template <class T>
class Array {
 public:
  virtual ~Array() = default;
  virtual T* data() const = 0;
  virtual T* host() = 0;
  virtual void upload() = 0;
  virtual void download() = 0;
};

/// Its kernels only queue their work.
template <class T>
class Engine {
 public:
  virtual ~Engine() = default;
  virtual std::unique_ptr<Array<T>> allocate(const std::string& label, std::int64_t count) = 0;

  virtual void multiply(const MatmulArguments<T>& operands, const std::string& variant) = 0;
  virtual void diffuse(T* field, const Triple& extents, const DiffusionParameters& parameters,
                       std::int64_t steps, const std::string& variant) = 0;
};

/// For float or double, on a back end of this worker that is already open.
template <class T>
std::unique_ptr<Engine<T>> make_engine(const std::string& backend);

}  // namespace ridgeline
