// Explicit integrators of du/dt = L(u), as stages. Each round runs the right-hand side's stages,
// and the last of those also combines its rates with what the method has kept.
#pragma once

#include <cmath>

#include "ridgeline/kernels/stencil/scheme/stages.hpp"

namespace ridgeline {
namespace detail {
inline namespace RIDGELINE_ISA {

/// What a method derives from. It has `rounds`, and `kept` slots of its own for each field.
/// `combine<Round>(u, rate, kept, moment)` gives a field's next value, and may change `kept`.
struct Method {
  static constexpr int rounds = 1, kept = 0;
  static constexpr bool carries = false;

  /// Which of its own slots a round changes.
  RIDGELINE_INLINE static constexpr Slots keeps(int /*round*/) { return 0; }
  Index substeps(double /*dt*/) const { return 1; }
  static StageTiming timing(int /*round*/, Index /*substep*/, Index /*substeps*/) { return {}; }
};

struct Euler : Method {
  template <int Round, class Value, class T>
  RIDGELINE_INLINE static Value combine(const Value& u, const Value& rate, Value* /*kept*/,
                                        const Moment<T>& moment) {
    return u + moment.dt * rate;
  }
};

/// Shu and Osher's. It keeps the step's start.
struct SspRk3 : Method {
  static constexpr int rounds = 3, kept = 1;

  RIDGELINE_INLINE static constexpr Slots keeps(int round) { return round == 0 ? 1 : 0; }
  static StageTiming timing(int round, Index /*substep*/, Index /*substeps*/) {
    constexpr double times[] = {0, 1, 0.5, 1};
    return {times[round], times[round + 1]};
  }

  template <int Round, class Value, class T>
  RIDGELINE_INLINE static Value combine(const Value& u, const Value& rate, Value* kept,
                                        const Moment<T>& moment) {
    if constexpr (Round == 0) {
      kept[0] = u;
      return u + moment.dt * rate;
    } else {
      // Rounded, 1/3 and 2/3 would not add up to 1, and a conserved sum would drift.
      return kept[0] + (Round == 1 ? 0.25 : 2.0 / 3) * (u - kept[0] + moment.dt * rate);
    }
  }
};

/// The classical one. It keeps the step's start, and the weighted sum of the rates.
struct Rk4 : Method {
  static constexpr int rounds = 4, kept = 2;

  RIDGELINE_INLINE static constexpr Slots keeps(int round) {
    return round == 0 ? 3 : round < 3 ? 2 : 0;
  }
  static StageTiming timing(int round, Index /*substep*/, Index /*substeps*/) {
    constexpr double times[] = {0, 0.5, 0.5, 1, 1};
    return {times[round], times[round + 1]};
  }

  template <int Round, class Value, class T>
  RIDGELINE_INLINE static Value combine(const Value& u, const Value& rate, Value* kept,
                                        const Moment<T>& moment) {
    Value &start = kept[0], &sum = kept[1];
    if constexpr (Round == 3) {
      return start + moment.dt * static_cast<T>(1.0 / 6) * (sum + rate);
    } else {
      if constexpr (Round == 0) {
        start = u, sum = rate;
      } else {
        sum += 2 * rate;
      }
      return start + (Round == 2 ? moment.dt : moment.dt / 2) * rate;
    }
  }
};

/// Meyer, Balsara and Aslam, J. Comput. Phys. 257 (2014). Each of its s stages is a substep. It
/// keeps the step's start, the rate there, and the value before the last.
struct Rkl2 : Method {
  static constexpr int kept = 3;
  static constexpr bool carries = true;
  static constexpr double most_stages = 1e5;

  double euler_dt;

  RIDGELINE_INLINE static constexpr Slots keeps(int /*round*/) { return 7; }

  Index substeps(double dt) const {
    const auto covers = [&](double s) { return (s * s + s - 2) / 4 * euler_dt >= dt; };
    if (!(dt > 0) || !covers(most_stages))
      reject_stencil("rkl2 needs a dt above 0, that takes at most 100000 stages");
    double s = std::max(2.0, std::floor(std::sqrt(4 * dt / euler_dt)) - 1);
    while (!covers(s)) ++s;
    return static_cast<Index>(s);
  }

  static StageTiming timing(int /*round*/, Index substep, Index substeps) {
    const auto j = static_cast<double>(substep + 1), s = static_cast<double>(substeps);
    const double w = 4 / (s * s + s - 2);
    const auto b = [](double k) { return k < 2 ? 1.0 / 3 : (k * k + k - 2) / (2 * k * (k + 1)); };
    const auto time = [&](double k) { return b(k) * w * k * (k + 1) / 2; };
    if (substep == 0) return {0, time(1), {0, 0, b(1) * w, 0}};
    const double mu = (2 * j - 1) / j * b(j) / b(j - 1), nu = -(j - 1) / j * b(j) / b(j - 2);
    return {time(j - 1), time(j), {mu, nu, mu * w, -(1 - b(j - 1)) * mu * w}};
  }

  template <int Round, class Value, class T>
  RIDGELINE_INLINE static Value combine(const Value& u, const Value& rate, Value* kept,
                                        const Moment<T>& moment) {
    Value &start = kept[0], &first_rate = kept[1], &before = kept[2];
    start = where(moment.starts_step, u, start);
    first_rate = where(moment.starts_step, rate, first_rate);
    const Value older = where(moment.starts_step, u, before);
    before = u;
    const T* const weights = moment.weights;
    return start + (weights[0] * (u - start) + weights[1] * (older - start) +
                    moment.dt * (weights[2] * rate + weights[3] * first_rate));
  }
};

template <class MethodType, class Rates>
struct Integrator : AnyScheme {
  using Last = typename Rates::Last;
  static constexpr int count = Last::Functor::fields, kept = MethodType::kept;

  static constexpr int stages = MethodType::rounds * Rates::stages;
  static constexpr int slots = Rates::slots + kept * count;
  static constexpr int axes = Rates::axes, radius = Rates::radius;
  static constexpr bool is_box = Rates::is_box, needs_dt = true;
  static constexpr Slots named = Rates::named, fields = Last::fields();
  static constexpr Slots carried =
      MethodType::carries ? first_slots(slots) & ~first_slots(Rates::slots) : 0;

  MethodType method;
  Rates rates;

  RIDGELINE_INLINE static constexpr Slots writes(int stage) {
    Slots written = Rates::writes(stage % Rates::stages);
    if ((stage + 1) % Rates::stages != 0) return written;
    for (int field = 0; field < count; ++field)
      written |= MethodType::keeps(stage / Rates::stages) * only(own_slot(field, 0));
    return written;
  }
  static constexpr StageLimits limits(int stage) { return Rates::limits(stage % Rates::stages); }
  Index substeps(double dt) const { return method.substeps(dt); }
  static StageTiming timing(int stage, Index substep, Index substeps) {
    return MethodType::timing(stage / Rates::stages, substep, substeps);
  }

  template <int Position, bool XFirst, class Pack, class Read, class CellType>
  RIDGELINE_INLINE void run(const Read& read, const CellType& cell, Number<Pack>* made) const {
    constexpr int round = Position / Rates::stages, within = Position % Rates::stages;
    rates.template run<within, XFirst>(read, cell, made);
    if constexpr (within + 1 == Rates::stages) {
      RIDGELINE_UNROLL
      for (int field = 0; field < count; ++field) {
        const int slot = Last::slot(field);
        Number<Pack>* const own = made + own_slot(field, 0);
        if constexpr (kept > 0 && (round > 0 || MethodType::carries)) {
          RIDGELINE_UNROLL
          for (int one = 0; one < kept; ++one)
            own[one] = Number<Pack>(read(own_slot(field, one), 0, 0, 0));
        }
        made[slot] = MethodType::template combine<round>(Number<Pack>(read(slot, 0, 0, 0)),
                                                         made[slot], own, cell.moment);
      }
    }
  }

 private:
  RIDGELINE_INLINE static constexpr int own_slot(int field, int one) {
    return Rates::slots + field * kept + one;
  }
};

template <class Rates>
constexpr bool is_right_hand_side() {
  Slots before = 0;
  for (int stage = 0; stage + 1 < Rates::stages; ++stage) before |= Rates::writes(stage);
  return !Rates::needs_dt && (before & Rates::fields & Rates::writes(Rates::stages - 1)) == 0 &&
         Rates::limits(Rates::stages - 1).earlier == 0;
}

template <class MethodType, class Given>
auto integrated(const MethodType& method, const Given& given) {
  using Rates = SchemeOf<Given>;
  if constexpr (std::is_same_v<Rates, MistakenScheme>) {
    return MistakenScheme{};
  } else if constexpr (!is_right_hand_side<Rates>()) {
    static_assert(is_mistaken<Given>,
                  "a right-hand side has no earlier levels and is no integrator, and its stages "
                  "before the last write only temporaries");
    return MistakenScheme{};
  } else if constexpr (Integrator<MethodType, Rates>::slots > most_arguments) {
    static_assert(is_mistaken<Given>,
                  "a scheme has at most 16 slots, of which ssp_rk3 takes 1 for each field, rk4 2 "
                  "and rkl2 3");
    return MistakenScheme{};
  } else {
    return Integrator<MethodType, Rates>{{}, method, as_scheme(given)};
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

// `rates` is a stencil that returns its fields' time derivatives, or stages whose last one does.

template <class Rates>
auto euler(const Rates& rates) {
  return detail::integrated(detail::Euler{}, rates);
}
template <class Rates>
auto ssp_rk3(const Rates& rates) {
  return detail::integrated(detail::SspRk3{}, rates);
}
template <class Rates>
auto rk4(const Rates& rates) {
  return detail::integrated(detail::Rk4{}, rates);
}
/// For stiff diffusion, at any dt. `euler_dt` is the longest step at which Euler's method is
/// stable.
template <class Rates>
auto rkl2(const Rates& rates, double euler_dt) {
  if (!is_finite(euler_dt) || euler_dt <= 0)
    detail::reject_stencil("rkl2 needs Euler's longest stable dt, which is finite and above 0");
  return detail::integrated(detail::Rkl2{{}, euler_dt}, rates);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
