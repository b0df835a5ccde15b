// The tested schemes. Each states its stages once, for the library and for the oracle.
#pragma once

#include "ridgeline/tests/support/scheme_functors.hpp"

namespace ridgeline::test {

template <class Functor, int... Slot>
struct Placed {
  Functor functor;
};

template <int... Slot, class Functor>
Placed<Functor, Slot...> placed(const Functor& functor) {
  return {functor};
}

struct SchemeDefaults {
  using Scalar = float;
  using Layout = Kokkos::LayoutRight;
  static constexpr int axes = 2, radius = 1;
  static constexpr Integrator integrator = Integrator::none;
  static constexpr bool is_bare = false;  ///< Whether its one Stencil goes without stages().
  static constexpr bool has_expressions = false;
};

struct YeeScheme : SchemeDefaults {
  using Layout = Kokkos::LayoutLeft;
  static constexpr const char* name = "yee";
  static constexpr int axes = 3;
  static constexpr std::array roles{Role::field, Role::field, Role::field};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<1, 2, 0>(Faraday(c)), placed<0, 1, 2>(Ampere(c)));
  }
};

struct SeparationScheme : SchemeDefaults {
  using Scalar = double;
  static constexpr const char* name = "separation";
  static constexpr bool has_expressions = true;
  static constexpr std::array roles{Role::field, Role::input, Role::temporary};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<2, 0, 1>(Potential(c)), placed<0, 2, 1>(Separate(c)));
  }
};

struct ShotScheme : SchemeDefaults {
  using Layout = Kokkos::LayoutLeft;
  static constexpr const char* name = "shot";
  static constexpr int radius = 4;
  static constexpr bool is_bare = true, has_expressions = true;
  static constexpr std::array roles{Role::field, Role::earlier, Role::input};

  template <class Table>
  static void fill(Table& table, int axis, Long length) {
    table = Table("table", length);
    const auto host = Kokkos::create_mirror_view(table);
    for (Long at = 0; at < length; ++at)
      host(at) = static_cast<typename Table::value_type>(table_entry(axis, at));
    Kokkos::deep_copy(table, host);
  }
  static auto parts(const Coefficients& c, const Triple& extents) {
    Shot<Kokkos::DefaultExecutionSpace> shot(c);
    fill(shot.first_sponge, 0, extents[0]);
    fill(shot.second_sponge, 1, extents[1] - c.missing_entries);
    return std::tuple(placed<0, 1, 2>(shot));
  }
};

/// A field is written twice, and another is read both before and after it is written.
struct RoamingScheme : SchemeDefaults {
  static constexpr const char* name = "roaming";
  static constexpr int radius = 2;
  static constexpr std::array roles{Role::field, Role::field, Role::temporary};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<2, 1>(Roam(c, 0, c.reads_unwritten)), placed<0, 2>(Roam(c, 1, true)),
                      placed<1, 0>(Roam(c, 2, true)), placed<0, 1>(Roam(c, 0, true)));
  }
};

struct DriftScheme : SchemeDefaults {
  static constexpr const char* name = "drift";
  static constexpr bool is_bare = true;
  static constexpr std::array roles{Role::field, Role::field};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<0, 1>(Drift(c)));
  }
};

struct EulerScheme : SchemeDefaults {
  using Layout = Kokkos::LayoutStride;
  static constexpr const char* name = "euler";
  static constexpr int axes = 3;
  static constexpr Integrator integrator = Integrator::euler;
  static constexpr bool is_bare = true;
  static constexpr std::array roles{Role::field};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<0>(Smear(c)));
  }
};

struct SspRk3Scheme : SchemeDefaults {
  static constexpr const char* name = "ssp_rk3";
  static constexpr Integrator integrator = Integrator::ssp_rk3;
  static constexpr bool is_bare = true, has_expressions = true;
  static constexpr std::array roles{Role::field, Role::field};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<0, 1>(Flow(c)));
  }
};

struct Rk4Scheme : SchemeDefaults {
  using Scalar = double;
  static constexpr const char* name = "rk4";
  static constexpr int axes = 1, radius = 3;
  static constexpr Integrator integrator = Integrator::rk4;
  static constexpr std::array roles{Role::field, Role::temporary};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<1, 0>(Flux(c)), placed<0, 1>(Divergence(c)));
  }
};

struct Rkl2Scheme : SchemeDefaults {
  using Scalar = double;
  static constexpr const char* name = "rkl2";
  static constexpr Integrator integrator = Integrator::rkl2;
  static constexpr bool is_bare = true;
  static constexpr std::array roles{Role::field, Role::input};
  static auto parts(const Coefficients& c, const Triple& /*extents*/) {
    return std::tuple(placed<0, 1>(Conduct(c)));
  }
};

}  // namespace ridgeline::test
