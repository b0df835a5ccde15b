#include "ridgeline/core/json.hpp"

#include <fmt/format.h>

namespace ridgeline {
namespace {

template <class Enum, class Names>
Enum parse_enum(const Json& json, const Names& names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (json == names[index]) return static_cast<Enum>(index);
  }
  throw std::runtime_error("has the unknown value " + json_text(json));
}

constexpr std::array backend_kind_names{"serial", "threaded", "gpu"};
constexpr std::array ceiling_names{"none", "copy", "triad", "arithmetic", "messages", "load"};
constexpr std::array units_names{"vector", "tensor"};
constexpr std::array warning_names{"other",   "noisy",    "few-samples",
                                   "crowded", "handicap", "past-ceiling"};

}  // namespace

std::string json_text(const Json& json, int indent) {
  const std::string plain = json.dump(indent, ' ', false, Json::error_handler_t::replace);
  // The library leaves DEL and the C1 controls as they are.
  std::string text;
  text.reserve(plain.size());
  for (std::size_t at = 0; at < plain.size(); ++at) {
    const bool is_c1 = plain[at] == '\xc2' && static_cast<unsigned char>(plain[at + 1]) < 0xa0;
    if (is_c1) ++at;
    if (is_c1 || plain[at] == '\x7f') {
      text += fmt::format("\\u{:04x}", static_cast<unsigned char>(plain[at]));
    } else {
      text += plain[at];
    }
  }
  return text;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIDGELINE_JSON_ENUM(Type, names)              \
  void to_json(Json& json, const Type& value) {       \
    json = names.at(static_cast<std::size_t>(value)); \
  }                                                   \
  void from_json(const Json& json, Type& value) {     \
    value = parse_enum<Type>(json, names);            \
  }
// NOLINTEND(bugprone-macro-parentheses)

RIDGELINE_JSON_ENUM(Status, status_names)
RIDGELINE_JSON_ENUM(Role, role_names)
RIDGELINE_JSON_ENUM(Memory, memory_names)
RIDGELINE_JSON_ENUM(Precision, precision_names)
RIDGELINE_JSON_ENUM(CacheSource, cache_source_names)
RIDGELINE_JSON_ENUM(BackendKind, backend_kind_names)
RIDGELINE_JSON_ENUM(Ceiling, ceiling_names)
RIDGELINE_JSON_ENUM(Units, units_names)
RIDGELINE_JSON_ENUM(Warning::Kind, warning_names)

void to_json(Json& json, const Warning& value) {
  json = static_cast<const std::string&>(value);
}
void from_json(const Json& json, Warning& value) {
  value.assign(json.get<std::string>());
}

void to_json(Json& json, const Problem& value) {
  json = Json::object();
  for (const auto& [axis, extent] : value.extents) json[axis] = extent;
}

void from_json(const Json& json, Problem& value) {
  if (!json.is_object()) throw std::runtime_error("is not an object");
  value.extents.clear();
  for (const auto& item : json.items()) {
    if (item.key() != "steps") value.extents.emplace_back(item.key(), item.value());
  }
  if (json.contains("steps")) value.extents.emplace_back("steps", json["steps"]);
}

RIDGELINE_JSON_FIELDS(CacheLevel) {
  FIELD(level), FIELD(bytes), FIELD(instances), FIELD(ways), FIELD(line_bytes);
}

RIDGELINE_JSON_FIELDS(Processor) {
  FIELD(name), FIELD(cores), FIELD(threads), FIELD(caches), FIELD(memory_bytes), FIELD(free_bytes);
  FIELD(numa_nodes), FIELD(compute_capability), FIELD(warp_size), FIELD(driver);
  FIELD(cpu_quota), FIELD(thread_limit);
}

RIDGELINE_JSON_FIELDS(Build) {
  FIELD(kokkos_version), FIELD(compiler), FIELD(isa), FIELD(commit), FIELD(dirty);
  FIELD(build_type);
}

RIDGELINE_JSON_FIELDS(Backend) {
  FIELD(name), FIELD(absence), FIELD(processor), FIELD(build), FIELD(environment), FIELD(kind);
}

RIDGELINE_JSON_FIELDS(Timing) {
  REQUIRED(median), FIELD(min), FIELD(noise), FIELD(runs_per_sample), FIELD(samples);
  FIELD(rounds), FIELD(pace);
}

RIDGELINE_JSON_FIELDS(Estimate) {
  REQUIRED(value), REQUIRED(low), REQUIRED(high);
}

RIDGELINE_JSON_FIELDS(Ratio) {
  fields_of_Estimate(field, value);
  FIELD(paired), FIELD(rounds);
}

RIDGELINE_JSON_FIELDS(LaunchFigures) {
  FIELD(grid), FIELD(block), FIELD(registers), FIELD(shared_bytes), FIELD(local_bytes);
}

RIDGELINE_JSON_FIELDS(CacheFigures) {
  REQUIRED(source), FIELD(reason), FIELD(l1_hit_rate), FIELD(l2_hit_rate), FIELD(ll_hit_rate);
  FIELD(l1_accesses), FIELD(l1_bytes), FIELD(l2_bytes), FIELD(ll_bytes), FIELD(dram_bytes);
  FIELD(dram_gbytes_per_s), FIELD(size), FIELD(least_bytes), FIELD(executed_flops), FIELD(threads);
  FIELD(isa), FIELD(kernel_seconds), FIELD(occupancy), FIELD(sectors_per_request), FIELD(launches);
  FIELD(launch), FIELD(last_level_simulated), FIELD(instructions), FIELD(local_bytes),
      FIELD(footprint);
}

RIDGELINE_JSON_FIELDS(Roofline) {
  FIELD(intensity), FIELD(share), FIELD(bound), FIELD(level), FIELD(gbytes_per_s);
  FIELD(peak_gflops);
  if constexpr (std::is_const_v<Value>) {
    if (value.bound.empty()) field("bound", nullptr);
  }
}

RIDGELINE_JSON_FIELDS(Copies) {
  FIELD(count), FIELD(bytes), FIELD(seconds);
}

RIDGELINE_JSON_FIELDS(Transfers) {
  FIELD(kernel_seconds), FIELD(to_gpu), FIELD(to_host);
}

RIDGELINE_JSON_FIELDS(Finding) {
  FIELD(rule), FIELD(text);
}

RIDGELINE_JSON_FIELDS(Record) {
  REQUIRED(kernel), REQUIRED(variant), REQUIRED(backend), REQUIRED(precision), REQUIRED(size);
  field("layout", value.size.layout), field("batch", value.size.batch);
  FIELD(threads), FIELD(ranks), FIELD(role), FIELD(cold);
  REQUIRED(status), FIELD(reason), FIELD(warnings), FIELD(error), FIELD(tolerance), FIELD(seconds);
  FIELD(ratios), FIELD(flops), FIELD(bytes), FIELD(cell_steps), FIELD(executed_flops),
      FIELD(least_bytes);
  FIELD(footprint), FIELD(fits_in);
  FIELD(gflops), FIELD(gbytes_per_s), FIELD(gcells_per_s), FIELD(effective_bandwidth);
  FIELD(shape), FIELD(primitives), FIELD(affinity), FIELD(details);
  FIELD(launching_seconds), FIELD(cache), FIELD(roofline), FIELD(diagnosis);
  FIELD(memory), FIELD(transfers), FIELD(timed_out), FIELD(time_limit);
  FIELD(backend_kind), FIELD(ceiling), FIELD(units);
  std::vector<Warning::Kind> kinds;
  for (const Warning& warning : value.warnings) kinds.push_back(warning.kind);
  field("warning_kinds", kinds);
  if constexpr (std::is_const_v<Value>) {
    std::vector<std::string> axes;
    for (const auto& [axis, extent] : value.size.extents) axes.push_back(axis);
    field("axes", axes);
  } else {
    if (kinds.size() != value.warnings.size()) return;
    for (std::size_t index = 0; index < kinds.size(); ++index)
      value.warnings[index].kind = kinds[index];
  }
}

RIDGELINE_JSON_FIELDS(Context) {
  FIELD(cpu), FIELD(gpu);
  fields_of_Build(field, value.build);
  FIELD(version), FIELD(date), FIELD(system), FIELD(command), FIELD(seed), FIELD(environment);
  FIELD(backends), FIELD(complete);
}

}  // namespace ridgeline
