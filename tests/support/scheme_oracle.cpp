#include "ridgeline/tests/support/scheme_oracle.hpp"

namespace ridgeline::test {
namespace {

template <class Visit>
void for_each_cell_of(const Box& box, const Visit& visit) {
  for (Long i = box.first[0]; i < box.last[0]; ++i) {
    for (Long j = box.first[1]; j < box.last[1]; ++j) {
      for (Long k = box.first[2]; k < box.last[2]; ++k) visit(Triple{i, j, k});
    }
  }
}

/// ghost = scale * f[image] + shift, where f[0] is the outermost cell.
struct GhostFormula {
  Long image;
  double scale, shift;
};

GhostFormula ghost_formula(const FaceRule& rule, Long depth, double value) {
  const bool at_node = rule.placement == FaceRule::node;
  const Long image = at_node ? depth : depth - 1;
  const auto distance = static_cast<double>(at_node ? 2 * depth : 2 * depth - 1);
  switch (rule.kind) {
    case FaceRule::odd:
    case FaceRule::fixed:
      if (rule.placement != FaceRule::outer_node) return {image, -1, 2 * value};
      return depth == 1 ? GhostFormula{0, 0, value} : GhostFormula{depth - 2, -1, 2 * value};
    case FaceRule::gradient:
      return {image, 1, distance * value};
    case FaceRule::convective: {
      const double k = rule.biot * distance / 2;
      return {image, (1 - k) / (1 + k), 2 * k * value / (1 + k)};
    }
    case FaceRule::outflow:
    case FaceRule::frozen:
      return {0, 1, 0};
    default:
      return {image, 1, 0};
  }
}

double wall_value(const FaceRule& rule, double time, const Triple& place) {
  return rule.kind == FaceRule::odd ? 0 : rule.value_at(time, place);
}

std::vector<FaceRule> faces_of(const Walls& walls, const TestedScheme& scheme) {
  std::vector<FaceRule> faces;
  for (int axis = 0; axis < scheme.axes; ++axis) {
    for (const int side : {0, 1}) {
      const Wall& wall = side == 0 ? walls.low[axis] : walls.high[axis];
      if (wall.kind == Wall::Kind::periodic)
        faces.push_back({axis, side, FaceRule::every_field, FaceRule::periodic});
      for (int slot = 0; wall.kind == Wall::Kind::fixed && slot < scheme.slots(); ++slot) {
        if (scheme.roles[slot] == Role::field)
          faces.push_back({axis, side, slot, FaceRule::fixed, FaceRule::face, wall.value(slot)});
      }
    }
  }
  return faces;
}

}  // namespace

PlainWalls::PlainWalls(const TestedScheme& scheme, const SchemeSetup& setup)
    : box_{{}, setup.extents}, rules_(scheme.roles.size()) {
  const std::vector<FaceRule> faces = setup.walls ? faces_of(*setup.walls, scheme) : setup.faces;
  for (const FaceRule& face : faces) {
    for (int slot = 0; face.slot == FaceRule::every_field && slot < scheme.slots(); ++slot) {
      if (scheme.roles[slot] == Role::field || face.kind == FaceRule::periodic)
        rules_[slot][face.axis][face.side] = face;
    }
  }
  for (const FaceRule& face : faces) {
    if (face.slot != FaceRule::every_field) rules_[face.slot][face.axis][face.side] = face;
  }
}

double PlainWalls::value_at(const std::vector<double>& grid, int slot, Triple index,
                            double time) const {
  Triple nearest{};
  for (int axis = 0; axis < 3; ++axis) {
    const Long n = box_.last[axis];
    if (n == 1 || rule(slot, axis, 0).kind == FaceRule::periodic)
      index[axis] = (index[axis] % n + n) % n;
    nearest[axis] = std::clamp<Long>(index[axis], 0, n - 1);
  }
  std::array<GhostFormula, 3> crossed{};
  int count = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (index[axis] == nearest[axis]) continue;
    const int side = index[axis] < 0 ? 0 : 1;
    const FaceRule& wall = rule(slot, axis, side);
    const GhostFormula formula =
        ghost_formula(wall, std::abs(index[axis] - nearest[axis]), wall_value(wall, time, nearest));
    index[axis] = side == 0 ? formula.image : nearest[axis] - formula.image;
    crossed[count++] = formula;
  }
  std::array<int, 3> order{0, 1, 2};
  double sum = 0, orders = 0;
  do {
    double value = grid.at(box_.offset(index));
    for (int turn = 0; turn < count; ++turn)
      value = crossed[order[turn]].scale * value + crossed[order[turn]].shift;
    sum += value, ++orders;
  } while (std::next_permutation(order.begin(), order.begin() + count));
  return sum / orders;
}

std::optional<double> PlainWalls::held(int slot, const Triple& cell, double old,
                                       double time) const {
  double sum = 0, count = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2 && box_.last[axis] > 1; ++side) {
      const FaceRule& wall = rule(slot, axis, side);
      const Long inward = side == 0 ? cell[axis] : box_.last[axis] - 1 - cell[axis];
      if (wall.kind == FaceRule::frozen && inward < wall.width) return old;
      const bool is_fixed = wall.kind == FaceRule::fixed || wall.kind == FaceRule::odd;
      if (is_fixed && wall.placement == FaceRule::node && inward == 0)
        sum += wall_value(wall, time, cell), ++count;
    }
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

SchemeOracle::SchemeOracle(const TestedScheme& scheme, const SchemeSetup& setup)
    : scheme_(scheme),
      plain_(scheme.plain(setup)),
      walls_(scheme, setup),
      box_{{}, setup.extents},
      euler_dt_(setup.coefficients.euler_dt),
      grids_(setup.grids) {
  grids_.resize(scheme.slots(), std::vector<double>(box_.cells(), NAN));
}

void SchemeOracle::record(const Points& receivers) {
  receivers_.push_back(receivers);
  traces_.emplace_back(receivers.rows * receivers.columns, NAN);
}

void SchemeOracle::advance(Long steps) {
  for (; steps > 0; --steps) {
    if (scheme_.integrator == Integrator::none) {
      step_by_stages();
    } else {
      grids_ = integrated();
      for (int slot = 0; slot < scheme_.slots(); ++slot) add_sources(slot);
    }
    for (std::size_t set = 0; set < receivers_.size(); ++set) {
      const Points& points = receivers_[set];
      for (Long k = 0; k < points.columns; ++k) {
        traces_[set].at(step_ * points.columns + k) =
            grids_[points.slot][box_.offset(points.cells[k])];
      }
    }
    ++step_, time_ += dt_;
    for (const auto& grid : grids_) {
      for (const double value : grid) {
        if (std::isfinite(value)) largest_ = std::max(largest_, std::abs(value));
      }
    }
  }
}

double SchemeOracle::reduce(Reducer reducer, Expression expression) const {
  const std::vector<double> values = evaluate(plain_.expressions.at(static_cast<int>(expression)),
                                              grids_, Times(grids_.size(), time_), time_)[0];
  long double sum = 0;
  for (const double value : values) {
    if (std::isnan(value)) return value;
    sum += value;
  }
  if (reducer == Reducer::sum) return static_cast<double>(sum);
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return reducer == Reducer::min ? *least : *most;
}

/// What a functor returns for every cell.
Grids SchemeOracle::evaluate(const PlainStage& stage, const Grids& grids, const Times& times,
                             double time) const {
  Box wide = box_;
  for (int axis = 0; axis < scheme_.axes; ++axis)
    wide.first[axis] -= scheme_.radius, wide.last[axis] += scheme_.radius;
  Grids with_ghosts;
  for (const int slot : stage.slots) {
    std::vector<double>& grid = with_ghosts.emplace_back();
    grid.reserve(wide.cells());
    for_each_cell_of(wide, [&](const Triple& index) {
      bool is_inside = true;
      for (int axis = 0; axis < 3; ++axis)
        is_inside = is_inside && index[axis] >= 0 && index[axis] < box_.last[axis];
      grid.push_back(is_inside ? grids[slot][box_.offset(index)]
                               : walls_.value_at(grids[slot], slot, index, times[slot]));
    });
  }
  Grids results(stage.fields);
  PlainCell cell{{}, {wide.extent(1) * wide.extent(2), wide.extent(2), 1}, {}, step_, {}, time,
                 dt_};
  for_each_cell_of(box_, [&](const Triple& index) {
    const Long offset = wide.offset(index);
    for (std::size_t argument = 0; argument < with_ghosts.size(); ++argument)
      cell.arguments[argument] = &with_ghosts[argument][offset];
    for (int axis = 0; axis < 3; ++axis)
      cell.indices[axis] = index[axis], cell.entries[axis] = table_entry(axis, index[axis]);
    std::array<double, 16> values{};
    stage.update(cell, values.data());
    for (int field = 0; field < stage.fields; ++field) results[field].push_back(values[field]);
  });
  return results;
}

void SchemeOracle::hold(int slot, std::vector<double>& grid, double time) const {
  Long at = 0;
  for_each_cell_of(box_, [&](const Triple& cell) {
    grid[at] = walls_.held(slot, cell, grids_[slot][at], time).value_or(grid[at]);
    ++at;
  });
}

void SchemeOracle::add_sources(int slot) {
  for (const Points& points : sources_) {
    for (Long k = 0; points.slot == slot && k < points.columns; ++k)
      grids_[slot][box_.offset(points.cells[k])] += points.values.at(step_ * points.columns + k);
  }
}

void SchemeOracle::step_by_stages() {
  std::vector<const PlainStage*> last_writers(grids_.size());
  for (const PlainStage& stage : plain_.stages) {
    for (int field = 0; field < stage.fields; ++field) last_writers[stage.slots[field]] = &stage;
  }
  Times times(grids_.size(), time_);
  for (const PlainStage& stage : plain_.stages) {
    Grids next = evaluate(stage, grids_, times, time_);
    for (int field = 0; field < stage.fields; ++field) {
      const int slot = stage.slots[field];
      if (scheme_.roles[slot] != Role::temporary) times[slot] = time_ + dt_;
      hold(slot, next[field], times[slot]);
      if (stage.has_earlier) grids_[stage.slots[stage.fields + field]] = grids_[slot];
      grids_[slot] = next[field];
      if (last_writers[slot] == &stage) add_sources(slot);
    }
    ++stages_taken_;
  }
}

/// The right-hand side, in the slots of the fields.
Grids SchemeOracle::derivatives(Grids grids, double time) {
  for (const PlainStage& stage : plain_.stages) {
    Grids next = evaluate(stage, grids, Times(grids.size(), time), time);
    for (int field = 0; field < stage.fields; ++field) {
      const int slot = stage.slots[field];
      if (scheme_.roles[slot] == Role::temporary) hold(slot, next[field], time);
      grids[slot] = next[field];
    }
    ++stages_taken_;
  }
  return grids;
}

/// The state at `time` whose fields are a weighted sum of others.
Grids SchemeOracle::combined(Terms terms, double time) const {
  Grids state = grids_;
  for (int slot = 0; slot < scheme_.slots(); ++slot) {
    if (scheme_.roles[slot] != Role::field) continue;
    for (std::size_t at = 0; at < state[slot].size(); ++at) {
      state[slot][at] = 0;
      for (const auto& [weight, grids] : terms) state[slot][at] += weight * (*grids)[slot][at];
    }
    hold(slot, state[slot], time);
  }
  return state;
}

Grids SchemeOracle::integrated() {
  if (scheme_.integrator == Integrator::rkl2) return integrated_by_rkl2();
  const double half = time_ + dt_ / 2, end = time_ + dt_;
  const Grids &u = grids_, k1 = derivatives(u, time_);
  if (scheme_.integrator == Integrator::euler) return combined({{1, &u}, {dt_, &k1}}, end);
  if (scheme_.integrator == Integrator::ssp_rk3) {
    const Grids u1 = combined({{1, &u}, {dt_, &k1}}, end), k2 = derivatives(u1, end);
    const Grids u2 = combined({{0.75, &u}, {0.25, &u1}, {dt_ / 4, &k2}}, half);
    const Grids k3 = derivatives(u2, half);
    return combined({{1.0 / 3, &u}, {2.0 / 3, &u2}, {2 * dt_ / 3, &k3}}, end);
  }
  const Grids k2 = derivatives(combined({{1, &u}, {dt_ / 2, &k1}}, half), half);
  const Grids k3 = derivatives(combined({{1, &u}, {dt_ / 2, &k2}}, half), half);
  const Grids k4 = derivatives(combined({{1, &u}, {dt_, &k3}}, end), end);
  return combined({{1, &u}, {dt_ / 6, &k1}, {dt_ / 3, &k2}, {dt_ / 3, &k3}, {dt_ / 6, &k4}}, end);
}

/// In the notation of Meyer, Balsara and Aslam (2014).
Grids SchemeOracle::integrated_by_rkl2() {
  int s = 2;
  while ((s * s + s - 2) / 4.0 * euler_dt_ < dt_) ++s;
  const double w1 = 4.0 / (s * s + s - 2);
  const auto b = [](int j) { return j < 2 ? 1.0 / 3 : (j * j + j - 2) / (2.0 * j * (j + 1)); };
  const auto time_of = [&](int j) {
    return time_ + dt_ * w1 * (j == 1 ? 1.0 / 3 : (j * j + j - 2) / 4.0);
  };
  const Grids &y0 = grids_, first_slope = derivatives(y0, time_);
  Grids before = y0, y = combined({{1, &y0}, {b(1) * w1 * dt_, &first_slope}}, time_of(1));
  for (int j = 2; j <= s; ++j) {
    const double mu = (2.0 * j - 1) / j * b(j) / b(j - 1), nu = (1.0 - j) / j * b(j) / b(j - 2);
    const Grids slope = derivatives(y, time_of(j - 1));
    Grids next = combined({{mu, &y},
                           {nu, &before},
                           {1 - mu - nu, &y0},
                           {mu * w1 * dt_, &slope},
                           {(b(j - 1) - 1) * mu * w1 * dt_, &first_slope}},
                          time_of(j));
    before = std::move(y), y = std::move(next);
  }
  return y;
}

}  // namespace ridgeline::test
