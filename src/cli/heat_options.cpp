#include "ridgeline/cli/heat_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/typed.hpp"

namespace ridgeline {
namespace {

constexpr std::array axis_names{"z", "y", "x"};

void require_in_range(double value, const Task& task, const std::string& what) {
  const double most = task.output_precision == Precision::f32 ? std::numeric_limits<float>::max()
                                                              : std::numeric_limits<double>::max();
  if (!(std::abs(value) <= most / 2))
    throw UsageError(fmt::format("{} is {}; it must be finite in {}", what, value,
                                 to_text(task.output_precision)));
}

void set_wall(const std::string& typed, Task& task) {
  const auto refuse = [&](const char* rule) {
    throw UsageError(fmt::format("--wall '{}': {}", typed, rule));
  };
  const std::size_t equals = typed.find('=');
  if (equals == std::string::npos) refuse("write SIDE=KIND, as in x-=fixed:1 or all=periodic");
  const std::string side = spelled_as(trimmed(typed.substr(0, equals)),
                                      {"all", "x", "y", "z", "x-", "x+", "y-", "y+", "z-", "z+"});
  const std::size_t colon = typed.find(':', equals);
  const std::string kind = spelled_as(trimmed(typed.substr(equals + 1, colon - equals - 1)),
                                      {"insulated", "periodic", "fixed"});
  Wall wall = kind == "periodic" ? Wall::periodic() : Wall::insulated();
  if (kind == "fixed") {
    const std::optional<double> value =
        colon == std::string::npos ? std::nullopt : parse_real(typed.substr(colon + 1));
    if (!value) refuse("a fixed wall needs a number, as in fixed:20");
    require_in_range(*value, task, "the value of --wall " + side);
    wall = Wall::fixed(*value);
  } else if ((kind != "periodic" && kind != "insulated") || colon != std::string::npos) {
    refuse("KIND is insulated, periodic or fixed:VALUE");
  }

  bool is_known = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = axis_names.at(axis);
    const bool low = side == "all" || side == name || side == name + "-",
               high = side == "all" || side == name || side == name + "+";
    is_known = is_known || low || high;
    if (as_triple(task.shape)[axis] == 1) {
      if ((low || high) && side != "all")
        warn(fmt::format("--wall {} has no effect: the field has one cell along {}", typed, name));
      continue;
    }
    if (low) task.walls.low[axis] = wall;
    if (high) task.walls.high[axis] = wall;
  }
  if (!is_known) refuse("SIDE is x, y, z, one face such as x- or x+, or all");
}

/// Checks the header alone, and returns `path`.
std::string field_named(const std::string& option, const std::string& path, const Task& task) {
  if (std::error_code fault; !std::filesystem::exists(path, fault))
    throw UsageError(fmt::format("{}: '{}' is neither a number nor a file{}", option, path,
                                 path.find(',') == std::string::npos
                                     ? ""
                                     : "; write a point for the decimals, and no commas"));
  const ArrayFile file = open_npy(path);
  if (file.shape != task.shape) {
    throw UsageError(fmt::format("{}: '{}' has shape {}, but the field has shape {}", option, path,
                                 shape_text(file.shape), shape_text(task.shape)));
  }
  return path;
}

/// The least and the largest value of a field, which must be finite.
std::pair<double, double> range_of(const std::string& option, const std::string& path,
                                   const Task& task) {
  ArrayFile file = open_npy(path);
  const std::int64_t cells = file.size();
  file.shape = {cells};
  std::vector<double> values;
  std::pair range{HUGE_VAL, -HUGE_VAL};
  for (std::int64_t first = 0; first < cells; first += static_cast<std::int64_t>(values.size())) {
    const Box part{{0, 0, first}, {1, 1, std::min(cells, first + (1 << 20))}};
    values.resize(part.cells());
    read_region(file, Region<double>{values.data(), part, part});
    for (const double value : values) {
      if (std::isnan(value)) throw UsageError(fmt::format("{}: '{}' holds a NaN", option, path));
      range = {std::min(range.first, value), std::max(range.second, value)};
    }
  }
  for (const double value : {range.first, range.second})
    require_in_range(value, task, fmt::format("{}: a value in '{}'", option, path));
  return range;
}

std::string wall_text(const Wall& wall) {
  return wall.kind == Wall::Kind::fixed      ? fmt::format("fixed:{}", wall.value(0))
         : wall.kind == Wall::Kind::periodic ? "periodic"
                                             : "insulated";
}

}  // namespace

void choose_medium(const HeatOptions& options, Task& task) {
  for (const std::string& wall : options.walls) set_wall(wall, task);
  try {
    check_walls(task.walls, 1, "--wall", axis_names);
  } catch (const std::invalid_argument& fault) {
    throw UsageError(fault.what());
  }

  if (const std::optional<double> kappa = parse_real(options.kappa)) {
    if (!(*kappa > 0 && std::isfinite(*kappa)))
      throw UsageError(
          fmt::format("--kappa: '{}' must be a positive number, or a field", options.kappa));
    task.parameters.kappa = *kappa;
  } else {
    task.kappas = field_named("--kappa", options.kappa, task);
  }
  if (const std::optional<double> source = parse_real(options.source)) {
    require_in_range(task.source = *source, task, "--source");
  } else {
    task.sources = field_named("--source", options.source, task);
  }
}

void scan_kappas(Task& task) {
  if (task.kappas.empty()) return;
  const auto [least, largest] = range_of("--kappa", task.kappas, task);
  if (least < 0)
    throw UsageError(
        fmt::format("--kappa: '{}' holds the negative value {}; kappa must not be negative",
                    task.kappas.c_str(), least));
  task.parameters.kappa = largest;
}

void scan_sources(const Task& task) {
  if (!task.sources.empty()) range_of("--source", task.sources, task);
}

std::string walls_text(const Task& task) {
  std::vector<std::string> parts;
  for (int axis = 2; axis >= 0; --axis) {
    if (as_triple(task.shape)[axis] == 1) continue;
    const std::string low = wall_text(task.walls.low[axis]),
                      high = wall_text(task.walls.high[axis]);
    parts.push_back(low == high
                        ? fmt::format("{} {}", axis_names.at(axis), low)
                        : fmt::format("{0}- {1}, {0}+ {2}", axis_names.at(axis), low, high));
  }
  return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace ridgeline
