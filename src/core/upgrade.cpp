#include "ridgeline/core/upgrade.hpp"

#include <map>

namespace ridgeline {
namespace {

bool starts_with(const std::string& text, const char* start) {
  return text.rfind(start, 0) == 0;
}

BackendKind kind_named(const std::string& backend) {
  if (backend == "cuda") return BackendKind::gpu;
  return backend == "serial" ? BackendKind::serial : BackendKind::threaded;
}

Ceiling ceiling_named(const std::string& kernel) {
  const std::map<std::string, Ceiling> known{{"copy", Ceiling::copy},
                                             {"triad", Ceiling::triad},
                                             {"peak", Ceiling::arithmetic},
                                             {"ping-pong", Ceiling::messages},
                                             {"ping-ping", Ceiling::messages}};
  return known.count(kernel) > 0 ? known.at(kernel) : Ceiling::none;
}

Role role_of(const Record& row) {
  if (row.ceiling != Ceiling::none) return Role::ceiling;
  if (row.variant == "vendor") return Role::vendor;
  return starts_with(row.variant, "native") ? Role::native : Role::portable;
}

Warning::Kind kind_of(const std::string& warning, Role role) {
  if (starts_with(warning, "noisy")) return Warning::Kind::noisy;
  if (starts_with(warning, "only ")) return Warning::Kind::few_samples;
  if (starts_with(warning, "oversubscribed")) return Warning::Kind::crowded;
  if (starts_with(warning, "it passes ")) return Warning::Kind::past_ceiling;
  return role == Role::vendor ? Warning::Kind::handicap : Warning::Kind::other;
}

}  // namespace

void upgrade(const Json& json, Context& context) {
  for (std::size_t index = 0; index < context.backends.size(); ++index) {
    Backend& backend = context.backends[index];
    if (!json.at("backends").at(index).contains("kind")) backend.kind = kind_named(backend.name);
  }
}

void upgrade(const Json& json, Record& row) {
  if (!json.contains("backend_kind")) row.backend_kind = kind_named(row.backend);
  if (!json.contains("ceiling")) row.ceiling = ceiling_named(row.kernel);
  if (!json.contains("role")) row.role = role_of(row);
  if (!json.contains("units") &&
      row.primitives.value_or("").find("tensor cores") != std::string::npos) {
    row.units = Units::tensor;
  }
  if (!json.contains("timed_out") && row.status == Status::skipped) {
    row.timed_out = row.reason.value_or("").find("--time-limit") != std::string::npos;
  }
  if (!json.contains("warning_kinds") || json["warning_kinds"].size() != row.warnings.size()) {
    for (Warning& warning : row.warnings) warning.kind = kind_of(warning, row.role);
  }
}

std::vector<std::string> implied_axes(const Record& row) {
  if (row.kernel != "matmul") return {};
  return {"m", "n", "k"};
}

}  // namespace ridgeline
