#include "ridgeline/solvers/engine.hpp"

#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline {

template <class Space, class T>
class BufferArray final : public Array<T> {
 public:
  /// A CPU's threads touch the pages first, so that they spread over the threads' memories.
  BufferArray(const std::string& label, std::int64_t count) : buffer_(label, count) {
    buffer_.poison();
  }
  T* data() const override { return buffer_.data(); }
  T* host() override { return buffer_.host(); }
  void upload() override { buffer_.upload(); }
  void download() override { buffer_.download(); }

 private:
  Buffer<Space, T> buffer_;
};

template <class Space, class T>
class KokkosEngine final : public Engine<T> {
 public:
  std::unique_ptr<Array<T>> allocate(const std::string& label, std::int64_t count) override {
    return std::make_unique<BufferArray<Space, T>>(label, count);
  }

  void multiply(const MatmulArguments<T>& operands, const std::string& variant) override {
    const auto& [a, b, c, m, n, k] = operands;
    const MatmulVariant kind = variant == "naive"          ? MatmulVariant::naive
                               : variant == "interchanged" ? MatmulVariant::interchanged
                               : variant == "tf32x3"       ? MatmulVariant::tf32x3
                                                           : MatmulVariant::tuned;
    matmul(space_, T{1}, Dense<const T**>(a, m, k), Dense<const T**>(b, k, n), T{0},
           Dense<T**>(c, m, n), {kind}, workspace_);
  }

  void diffuse(T* field, const Triple& extents, const DiffusionParameters& parameters,
               std::int64_t steps, const std::string& variant) override {
    const DiffusionVariant kind = variant == "naive"         ? DiffusionVariant::naive
                                  : variant == "single-step" ? DiffusionVariant::single_step
                                                             : DiffusionVariant::tuned;
    const Dense<T***> view(field, extents[0], extents[1], extents[2]);
    diffusion(space_, view, view, parameters, steps, {kind}, workspace_);
  }

 private:
  template <class Data>
  using Dense = Kokkos::View<Data, Kokkos::LayoutRight, typename Space::memory_space,
                             Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  Space space_;
  Workspace<Space> workspace_;
};

template <class T>
std::unique_ptr<Engine<T>> make_engine(const std::string& backend) {
  std::unique_ptr<Engine<T>> engine;
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    if (backend == Traits<Space>::name) engine = std::make_unique<KokkosEngine<Space, T>>();
  });
  return engine;
}

template std::unique_ptr<Engine<float>> make_engine(const std::string&);
template std::unique_ptr<Engine<double>> make_engine(const std::string&);

}  // namespace ridgeline
