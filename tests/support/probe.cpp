#include "ridgeline/tests/support/probe.hpp"

#include <algorithm>
#include <map>

#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::test {
namespace {

const std::map<std::string, MatmulVariant> matmul_variants{
    {"naive", MatmulVariant::naive},
    {"interchanged", MatmulVariant::interchanged},
    {"tuned", MatmulVariant::tuned},
    {"tf32x3", MatmulVariant::tf32x3}};
const std::map<std::string, DiffusionVariant> diffusion_variants{
    {"naive", DiffusionVariant::naive},
    {"single-step", DiffusionVariant::single_step},
    {"tuned", DiffusionVariant::tuned}};

template <class Space, class Data, class Value, int Rank>
auto view_of(Value* memory, const Window<Rank>& window) {
  Kokkos::LayoutStride layout;
  for (int axis = 0; axis < Rank; ++axis) {
    layout.dimension[axis] = window.extents[axis];
    layout.stride[axis] = window.strides[axis];
  }
  return Kokkos::View<Data, Kokkos::LayoutStride, typename Space::memory_space,
                      Kokkos::MemoryTraits<Kokkos::Unmanaged>>(memory + window.offset, layout);
}

template <class T, class Call>
Mapping on_backend(const Choice& choice, std::vector<T>& memory, const Call& call) {
  Mapping mapping;
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    if (choice.backend != Traits<Space>::name) return;
    Buffer<Space, T> buffer("test", static_cast<Long>(memory.size()));
    std::copy(memory.begin(), memory.end(), buffer.host());
    buffer.upload();
    const Space space;
    mapping = call(space, buffer.data());
    space.fence();
    std::copy_n(buffer.download(), memory.size(), memory.begin());
  });
  return mapping;
}

}  // namespace

template <class T>
std::vector<Choice> choices(const std::string& kernel) {
  std::vector<Choice> list;
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    const auto add = [&](const std::string& variant, const std::vector<std::string>& shapes) {
      list.push_back({Traits<Space>::name, variant, ""});
      for (const std::string& shape : shapes) list.push_back({Traits<Space>::name, variant, shape});
    };
    add("naive", {});
    add(kernel == "matmul" ? "interchanged" : "single-step", {});
    add("tuned", kernel == "matmul" ? matmul_shapes<Space, T>() : diffusion_shapes<Space, T>());
    const auto split = matmul_shapes<Space, T>(MatmulVariant::tf32x3);
    if (kernel == "matmul" && !split.empty()) add("tf32x3", split);
  });
  return list;
}

template <class T>
Mapping run(const Choice& choice, const MatmulCall& call, std::vector<T>& memory) {
  return on_backend(choice, memory, [&](const auto& space, T* data) {
    using Space = std::decay_t<decltype(space)>;
    return matmul(space, static_cast<T>(call.alpha), view_of<Space, const T**>(data, call.a),
                  view_of<Space, const T**>(data, call.b), static_cast<T>(call.beta),
                  view_of<Space, T**>(data, call.c),
                  {matmul_variants.at(choice.variant), choice.shape, call.slices});
  });
}

template <class T>
Mapping run(const Choice& choice, const DiffusionCall& call, std::vector<T>& memory) {
  return on_backend(choice, memory, [&](const auto& space, T* data) {
    using Space = std::decay_t<decltype(space)>;
    return diffusion(space, view_of<Space, const T***>(data, call.in),
                     view_of<Space, T***>(data, call.out), {call.kappa, call.dt, call.spacing},
                     call.steps, {diffusion_variants.at(choice.variant), choice.shape});
  });
}

std::vector<double> typed_matmul(const Choice& choice, const std::vector<double>& a,
                                 const std::vector<double>& b, Long m, Long n, Long k) {
  std::vector<double> c(m * n);
  std::vector<double> memory(m * k + (k + 2) * (n + 3) + m * n);
  const Long b_start = m * k;
  const Long c_start = b_start + (k + 2) * (n + 3);
  for (Long at = 0; at < m * k; ++at) memory[at % k * m + at / k] = a[at];
  for (Long at = 0; at < k * n; ++at) memory[b_start + (at / n + 1) * (n + 3) + at % n + 2] = b[at];
  Window<2> result{c_start, {m, n}, {}};
  on_backend(choice, memory, [&](const auto& space, double* data) {
    using Space = std::decay_t<decltype(space)>;
    const Kokkos::View<double**, Kokkos::LayoutLeft, Space> left(data, m, k);
    const Kokkos::View<double**, Kokkos::LayoutRight, Space> wide(data + b_start, k + 2, n + 3);
    const Kokkos::View<double**, Space> product(data + c_start, m, n);
    result.strides = {static_cast<Long>(product.stride(0)), static_cast<Long>(product.stride(1))};
    const auto part =
        Kokkos::subview(wide, std::pair<Long, Long>(1, k + 1), std::pair<Long, Long>(2, n + 2));
    return matmul(space, 1.0, left, part, 0.0, product,
                  {matmul_variants.at(choice.variant), choice.shape});
  });
  for (Long at = 0; at < m * n; ++at) c[at] = memory[result.at({at / n, at % n})];
  return c;
}

template std::vector<Choice> choices<float>(const std::string&);
template std::vector<Choice> choices<double>(const std::string&);
template Mapping run(const Choice&, const MatmulCall&, std::vector<float>&);
template Mapping run(const Choice&, const MatmulCall&, std::vector<double>&);
template Mapping run(const Choice&, const DiffusionCall&, std::vector<float>&);
template Mapping run(const Choice&, const DiffusionCall&, std::vector<double>&);

}  // namespace ridgeline::test
