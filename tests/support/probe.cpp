#include "ridgeline/tests/support/probe.hpp"

#include <algorithm>
#include <map>

#include "ridgeline/backends/spaces.hpp"
#include "ridgeline/kernels/diffusion/diffusion.hpp"
#include "ridgeline/kernels/matmul/matmul.hpp"
#include "ridgeline/tests/support/marked.hpp"
#include "ridgeline/tests/support/small_teams.hpp"
#include "ridgeline/tests/support/variants.hpp"
#ifdef RIDGELINE_TEST_INSTANCES
#include "ridgeline/benchmarks/workloads/instances.hpp"
#endif

namespace ridgeline::test {
namespace {

const std::map<std::string, MatmulVariant> matmul_variants{
    {"naive", MatmulVariant::naive},     {"interchanged", MatmulVariant::interchanged},
    {"generic", MatmulVariant::generic}, {"tuned", MatmulVariant::tuned},
    {"tf32x3", MatmulVariant::tf32x3},   {"f16x3", MatmulVariant::f16x3}};

/// Calls `visit(Tag<Space>{})` for every space of this Kokkos, the default one last.
template <class Visit>
void for_each_tested_space(const Visit& visit) {
  using Host = Kokkos::DefaultHostExecutionSpace;
#ifdef KOKKOS_ENABLE_SERIAL
  if constexpr (!std::is_same_v<Host, Kokkos::Serial>) visit(Tag<Kokkos::Serial>{});
#endif
  if constexpr (!std::is_same_v<Host, Kokkos::DefaultExecutionSpace>) visit(Tag<Host>{});
  visit(Tag<Kokkos::DefaultExecutionSpace>{});
}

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
  for_each_tested_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    if (choice.backend != Traits<Space>::name) return;
    const Space space;
    if constexpr (is_host_space<Space>) {
      mapping = call(space, memory.data());
    } else {
      const Kokkos::View<T*, Kokkos::HostSpace> host(memory.data(), memory.size());
      const auto copy = Kokkos::create_mirror_view_and_copy(typename Space::memory_space(), host);
      mapping = call(space, copy.data());
      space.fence();
      Kokkos::deep_copy(host, copy);
    }
  });
  return mapping;
}

}  // namespace

int with_kokkos(int count, char** arguments, int (*body)()) {
  const Kokkos::ScopeGuard kokkos(count, arguments);
  return body();
}

int kokkos_major_version() {
  return KOKKOS_VERSION / 10000;
}

template <class T>
std::vector<Choice> choices(const std::string& kernel) {
  std::vector<Choice> list;
  for_each_tested_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    const auto add = [&](const std::string& variant, const std::vector<std::string>& shapes) {
      list.push_back({Traits<Space>::name, variant, ""});
      for (const std::string& shape : shapes) list.push_back({Traits<Space>::name, variant, shape});
    };
    if (std::getenv("RIDGELINE_TEST_TEAMS") != nullptr) {
      if (has_small_teams<Space>)
        add("small-teams",
            kernel == "matmul" ? std::vector<std::string>{"direct"} : std::vector<std::string>());
      return;
    }
    add("naive", {});
    add(kernel == "matmul" ? "interchanged" : "single-step", {});
    add("generic", kernel == "matmul" ? matmul_shapes<Space, T>(MatmulVariant::generic)
                                      : diffusion_shapes<Space, T>(DiffusionVariant::generic));
    add("tuned", kernel == "matmul" ? matmul_shapes<Space, T>() : diffusion_shapes<Space, T>());
    for (const char* name : {"tf32x3", "f16x3"}) {
      const auto split = matmul_shapes<Space, T>(matmul_variants.at(name));
      if (kernel == "matmul" && !split.empty()) add(name, split);
    }
  });
  if (list.empty()) throw std::runtime_error("this Kokkos has no space to test");
  return list;
}

template <class T>
Mapping run(const Choice& choice, const MatmulCall& call, std::vector<T>& memory) {
  return on_backend(choice, memory, [&](const auto& space, T* data) {
    using Space = std::decay_t<decltype(space)>;
    const auto stacked = [&](const Window<2>& one, int operand) {
      const Long stride = call.item_strides.at(operand);
      return Window<3>{one.offset,
                       {stride == 0 ? 1 : call.items, one.extents[0], one.extents[1]},
                       {stride, one.strides[0], one.strides[1]}};
    };
    const auto alpha = static_cast<T>(call.alpha), beta = static_cast<T>(call.beta);
    const auto multiply = [&](const auto& a, const auto& b, const auto& c) {
      MatmulOptions options{MatmulVariant::tuned, choice.shape, call.slices};
      Workspace<Space> workspace;
      if constexpr (has_small_teams<Space>) {
        if (choice.variant == "small-teams")
          return detail::matmul_on<SmallTeams<Space>>(space, detail::Blend<T>{alpha, beta}, a, b, c,
                                                      options, workspace);
      }
      options.variant = matmul_variants.at(choice.variant);
      Mapping mapping = matmul(space, alpha, a, b, beta, c, options, workspace);
      last_workspace_bytes = workspace.bytes();
      workspace.release(space);
      return mapping;
    };
    if (call.items == 1 && !call.marked) {
      return multiply(view_of<Space, const T**>(data, call.a),
                      view_of<Space, const T**>(data, call.b), view_of<Space, T**>(data, call.c));
    }
    const auto a = view_of<Space, const T***>(data, stacked(call.a, 0));
    const auto b = view_of<Space, const T***>(data, stacked(call.b, 1));
    const auto c = view_of<Space, T***>(data, stacked(call.c, 2));
    if constexpr (std::is_same_v<Space, Kokkos::DefaultExecutionSpace> &&
                  std::is_same_v<T, float>) {
      if (call.marked)
        return marked_matmul(alpha, a, b, beta, c,
                             {matmul_variants.at(choice.variant), choice.shape, call.slices});
    }
    return multiply(a, b, c);
  });
}

template <class T>
Mapping run(const Choice& choice, const DiffusionCall& call, std::vector<T>& memory) {
  return on_backend(choice, memory, [&](const auto& space, T* data) {
    using Space = std::decay_t<decltype(space)>;
    const auto in = view_of<Space, const T***>(data, call.in);
    const auto out = view_of<Space, T***>(data, call.out);
    Medium<decltype(view_of<Space, const T***>(data, call.in))> medium{call.walls, call.source};
    if (call.kappas) medium.kappas = view_of<Space, const T***>(data, *call.kappas);
    if (call.sources) medium.sources = view_of<Space, const T***>(data, *call.sources);
    const DiffusionParameters parameters{call.kappa, call.dt, call.spacing};
    if constexpr (has_small_teams<Space>) {
      Workspace<Space> workspace;
      // Named, or small grids would not be fused.
      const DiffusionOptions options{
          DiffusionVariant::tuned, detail::DiffusionShapes<SmallTeams<Space>, T>::names().front()};
      if (choice.variant == "small-teams")
        return detail::diffusion_on<SmallTeams<Space>, detail::OnlyTuned>(
            space, in, out, parameters, medium, call.steps, options, workspace);
    }
    return diffusion(space, in, out, parameters, medium, call.steps,
                     {diffusion_variants.at(choice.variant), choice.shape});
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
