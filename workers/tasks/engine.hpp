// The kernels on one back end, behind an interface without Kokkos: one file goes through nvcc.
#pragma once

#include <memory>
#include <string>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/core/box.hpp"
#include "ridgeline/core/diffusion_parameters.hpp"
#include "ridgeline/core/machine.hpp"
#include "ridgeline/core/mapping.hpp"
#include "ridgeline/core/walls.hpp"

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
  virtual void poison() = 0;
};

/// A heat problem's terms, in the order z, y, x. Its fields are dense, and in the back end's
/// memory.
template <class T>
struct HeatTerms {
  DiffusionParameters parameters;
  Walls walls{};
  double source = 0;
  const T *kappas = nullptr, *sources = nullptr;
};

/// Its kernels only queue their work.
template <class T>
class Engine {
 public:
  virtual ~Engine() = default;
  virtual std::unique_ptr<Array<T>> allocate(const std::string& label, std::int64_t count) = 0;

  /// `strides` are the elements from one matrix of the batch to the next in A, B and C. An operand
  /// with 0 is broadcast.
  virtual void multiply(const MatmulArguments<T>& operands, const Triple& strides,
                        const std::string& variant) = 0;
  virtual void diffuse(T* field, const Triple& extents, const HeatTerms<T>& terms,
                       std::int64_t steps, const std::string& variant) = 0;

  /// How the tuned kernel would take `steps` steps of a block.
  virtual Mapping plan_block(const Triple& extents, std::int64_t steps,
                             const std::string& shape) = 0;
  /// One pass of at most the planned steps, from a block with its halos to `out.box`. It may also
  /// spoil the halos in x and y beside that. `sharers` ranks use this processor.
  virtual void diffuse_block(const T* in, const Region<T>& out, const HeatTerms<T>& terms,
                             int steps, const std::string& shape, int sharers) = 0;
  /// Both are in the back end's memory, and have the same box.
  virtual void copy(const Region<T>& to, const Region<T>& from) = 0;
};

struct EngineFacts {
  std::string backend;
  BackendKind kind;
  std::vector<std::string> f32_shapes, f64_shapes;  ///< Of the tuned diffusion.
};

/// The back ends of this worker. None need be open.
std::vector<EngineFacts> engine_facts();

/// For float or double, on a back end of this worker that is already open.
template <class T>
std::unique_ptr<Engine<T>> make_engine(const std::string& backend);

}  // namespace ridgeline
