#include "ridgeline/workers/tasks/engine.hpp"

#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/workloads/multiply.hpp"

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
  void poison() override { buffer_.poison(); }

 private:
  Buffer<Space, T> buffer_;
};

template <class Space, class T>
class KokkosEngine final : public Engine<T> {
 public:
  std::unique_ptr<Array<T>> allocate(const std::string& label, std::int64_t count) override {
    return std::make_unique<BufferArray<Space, T>>(label, count);
  }

  void multiply(const MatmulArguments<T>& operands, const Triple& strides,
                const std::string& variant) override {
    const MatmulVariant kind = variant == "naive"          ? MatmulVariant::naive
                               : variant == "interchanged" ? MatmulVariant::interchanged
                               : variant == "generic"      ? MatmulVariant::generic
                               : variant == "tf32x3"       ? MatmulVariant::tf32x3
                               : variant == "f16x3"        ? MatmulVariant::f16x3
                                                           : MatmulVariant::tuned;
    const MatmulOptions options{kind};
    if (operands.batch == 1) {
      ridgeline::multiply(space_, operands, options, workspace_);
      return;
    }
    const Index m = operands.m, n = operands.n, k = operands.k, batch = operands.batch;
    matmul(space_, T{1}, stack(operands.a, batch, strides[0], m, k),
           stack(operands.b, batch, strides[1], k, n), T{0},
           stack(operands.c, batch, strides[2], m, n), options, workspace_);
  }

  void diffuse(T* field, const Triple& extents, const HeatTerms<T>& terms, std::int64_t steps,
               const std::string& variant) override {
    const DiffusionVariant kind = variant == "naive"         ? DiffusionVariant::naive
                                  : variant == "generic"     ? DiffusionVariant::generic
                                  : variant == "single-step" ? DiffusionVariant::single_step
                                                             : DiffusionVariant::tuned;
    const auto view = [&](auto* data) {
      return Kokkos::View<decltype(data)**, Kokkos::LayoutRight, typename Space::memory_space,
                          Kokkos::MemoryTraits<Kokkos::Unmanaged>>(data, extents[0], extents[1],
                                                                   extents[2]);
    };
    const Medium<decltype(view(terms.kappas))> medium{terms.walls, terms.source, view(terms.kappas),
                                                      view(terms.sources)};
    detail::diffuse_views<Traits<Space>>(space_, view(field), view(field), terms.parameters, medium,
                                         steps, {kind}, workspace_);
  }

  Mapping plan_block(const Triple& extents, std::int64_t steps, const std::string& shape) override {
    const detail::Heat<T> heat = heat_of(nullptr, nullptr, extents, {{1, 0, {1, 1, 1}}});
    return detail::heat_window<Traits<Space>, T>(space_, heat, {0, heat.n.y, 0, heat.n.z},
                                                 static_cast<int>(lesser<Index>(steps, 48)), shape,
                                                 workspace_);
  }

  void diffuse_block(const T* in, const Region<T>& out, const HeatTerms<T>& terms, int steps,
                     const std::string& shape, int sharers) override {
    const auto at = [&](const Triple& cell, int axis) {
      return static_cast<int>(cell[axis] - out.stored.first[axis]);
    };
    detail::heat_window<Traits<Space>, T>(space_,
                                          heat_of(in, out.data, out.stored.extents(), terms),
                                          {at(out.box.first, 1), at(out.box.last, 1),
                                           at(out.box.first, 0), at(out.box.last, 0), sharers},
                                          steps, shape, workspace_);
  }

  void copy(const Region<T>& to, const Region<T>& from) override {
    const auto grid = [](const Region<T>& region) {
      return detail::dense_grid(region.row(region.box.first[0], region.box.first[1]),
                                grid_extents(region.stored.extents()));
    };
    detail::copy_grid(space_, detail::CopyGrid<T>{grid(from).read_only(), grid(to),
                                                  grid_extents(to.box.extents())});
  }

 private:
  template <class Value>
  using Stack = Kokkos::View<Value***, Kokkos::LayoutStride, typename Space::memory_space,
                             Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  template <class Value>
  static Stack<Value> stack(Value* data, Index batch, Index stride, Index rows, Index columns) {
    const bool is_broadcast = stride == 0;
    return Stack<Value>(
        data, Kokkos::LayoutStride(is_broadcast ? 1 : batch, is_broadcast ? rows * columns : stride,
                                   rows, columns, columns, 1));
  }

  static detail::GridExtents grid_extents(const Triple& extents) {
    return {static_cast<int>(extents[2]), static_cast<int>(extents[1]),
            static_cast<int>(extents[0])};
  }

  static detail::Heat<T> heat_of(const T* in, T* out, const Triple& extents,
                                 const HeatTerms<T>& terms) {
    const detail::GridExtents n = grid_extents(extents);
    return {detail::dense_grid(in, n),
            detail::dense_grid(out, n),
            n,
            terms.parameters,
            terms.walls,
            terms.source,
            detail::dense_grid(terms.kappas, n),
            detail::dense_grid(terms.sources, n)};
  }

  Space space_;
  Workspace<Space> workspace_;
};

std::vector<EngineFacts> engine_facts() {
  std::vector<EngineFacts> list;
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    list.push_back({Traits<Space>::name, backend_kind_of<Space>, diffusion_shapes<Space, float>(),
                    diffusion_shapes<Space, double>()});
  });
  return list;
}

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
