// Which members a kernel's definition has. The first that it lacks is the only compile error.
#pragma once

#include <Kokkos_Core.hpp>
#include <iterator>
#include <type_traits>

#include "ridgeline/benchmarks/harness/registry.hpp"

namespace ridgeline::detail {

template <class, template <class> class Member, class T>
inline constexpr bool detected = false;
template <template <class> class Member, class T>
inline constexpr bool detected<std::void_t<Member<T>>, Member, T> = true;
template <template <class> class Member, class T>
inline constexpr bool has = detected<void, Member, T>;

/// Never called: in decltype, it requires that its argument convert to `To`.
template <class To>
void accepts(const To& value);

template <class T>
using Name = decltype(accepts<std::string>(T::name));
template <class T>
using Axes = decltype(accepts<std::string>(*std::begin(T::axes)));
template <class T>
using CostOf = decltype(accepts<Cost>(T::cost(std::declval<const Problem&>(), 4)));
template <class T>
using DefaultSizes =
    decltype(accepts<std::vector<Size>>(T::default_sizes(std::declval<const Target&>())));
template <class T>
using CaseOf = typename T::template Case<Kokkos::DefaultExecutionSpace, float>;
template <class T>
using SetUp = decltype(T(Kokkos::DefaultExecutionSpace(), std::declval<const Problem&>()));
template <class T>
using Reset = decltype(std::declval<T&>().reset());
template <class T>
using Run = decltype(std::declval<T&>().run());
template <class T>
using CheckOf = decltype(accepts<Check>(std::declval<T&>().check()));

template <class T>
using Summary = decltype(T::summary);
template <class T>
using IsCeiling = decltype(T::is_ceiling);
template <class T>
using CeilingOf = decltype(accepts<Ceiling>(T::ceiling));
template <class T>
using HasForms = decltype(T::has_forms);
template <class T>
using OutermostAxis = decltype(T::outermost_axis);
template <class T>
using DefaultSteps = decltype(&T::default_steps);
template <class T>
using Variants = decltype(T::variants());
template <class T>
using Arguments = decltype(std::declval<T&>().arguments());

template <class T>
using ResetsEachRun = decltype(T::reset_before_each_run);
template <class T>
using SetSteps = decltype(std::declval<T&>().set_steps(1));

template <class T>
inline constexpr bool missing = false;

// NOLINTBEGIN(bugprone-branch-clone)
template <class Kernel>
constexpr bool is_complete() {
  if constexpr (!has<Name, Kernel>) {
    static_assert(missing<Kernel>, "a kernel needs: static constexpr const char* name");
  } else if constexpr (!has<Axes, Kernel>) {
    static_assert(missing<Kernel>, "a kernel needs: static constexpr std::array axes, of names");
  } else if constexpr (!has<CostOf, Kernel>) {
    static_assert(missing<Kernel>,
                  "a kernel needs: static Cost cost(const Problem&, int word_bytes)");
  } else if constexpr (!has<DefaultSizes, Kernel>) {
    static_assert(missing<Kernel>,
                  "a kernel needs: static std::vector<Size> default_sizes(const Target&)");
  } else if constexpr (!has<CaseOf, Kernel>) {
    static_assert(missing<Kernel>, "a kernel needs: template <class Space, class T> struct Case");
  } else if constexpr (!has<SetUp, CaseOf<Kernel>>) {
    static_assert(missing<Kernel>, "a kernel's Case needs: Case(const Space&, const Problem&)");
  } else if constexpr (!has<Reset, CaseOf<Kernel>>) {
    static_assert(missing<Kernel>, "a kernel's Case needs: void reset(), which poisons the output");
  } else if constexpr (!has<Run, CaseOf<Kernel>> && !has<Variants, CaseOf<Kernel>>) {
    static_assert(missing<Kernel>, "a kernel's Case needs: void run(), or static variants()");
  } else if constexpr (!has<CheckOf, CaseOf<Kernel>>) {
    static_assert(missing<Kernel>,
                  "a kernel's Case needs: Check check(), an error and its tolerance");
  } else {
    return true;
  }
  return false;
}
// NOLINTEND(bugprone-branch-clone)

}  // namespace ridgeline::detail
