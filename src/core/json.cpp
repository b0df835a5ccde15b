#include "ridgeline/core/json.hpp"

namespace ridgeline {
namespace {

template <class Enum>
Enum parse_enum(const Json& json, Enum last) {
  for (int index = 0; index <= static_cast<int>(last); ++index) {
    if (json == to_text(static_cast<Enum>(index))) return static_cast<Enum>(index);
  }
  throw std::runtime_error("has the unknown value " + json_text(json));
}

}  // namespace

void to_json(Json& json, const Status& value) {
  json = to_text(value);
}
void from_json(const Json& json, Status& value) {
  value = parse_enum(json, Status::skipped);
}
void to_json(Json& json, const Role& value) {
  json = to_text(value);
}
void from_json(const Json& json, Role& value) {
  value = parse_enum(json, Role::ceiling);
}

void to_json(Json& json, const Memory& value) {
  json = to_text(value);
}
void from_json(const Json& json, Memory& value) {
  value = parse_enum(json, Memory::managed_prefetch);
}

void to_json(Json& json, const CacheSource& value) {
  json = to_text(value);
}
void from_json(const Json& json, CacheSource& value) {
  value = parse_enum(json, CacheSource::unavailable);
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
  FIELD(name), FIELD(absence), FIELD(processor), FIELD(build), FIELD(environment);
}

RIDGELINE_JSON_FIELDS(Timing) {
  REQUIRED(median), FIELD(min), FIELD(noise), FIELD(runs_per_sample), FIELD(samples);
  FIELD(rounds), FIELD(pace);
}

RIDGELINE_JSON_FIELDS(LaunchFigures) {
  FIELD(grid), FIELD(block), FIELD(registers), FIELD(shared_bytes), FIELD(local_bytes);
}

RIDGELINE_JSON_FIELDS(CacheFigures) {
  REQUIRED(source), FIELD(reason), FIELD(l1_hit_rate), FIELD(l2_hit_rate), FIELD(ll_hit_rate);
  FIELD(l1_accesses), FIELD(l1_bytes), FIELD(l2_bytes), FIELD(ll_bytes), FIELD(dram_bytes);
  FIELD(dram_gbytes_per_s), FIELD(size), FIELD(least_bytes), FIELD(executed_flops), FIELD(threads);
  FIELD(isa), FIELD(kernel_seconds), FIELD(occupancy), FIELD(sectors_per_request), FIELD(launches);
  FIELD(launch), FIELD(last_level_simulated);
}

RIDGELINE_JSON_FIELDS(Roofline) {
  FIELD(intensity), FIELD(share), FIELD(bound), FIELD(level), FIELD(gbytes_per_s);
  FIELD(peak_gflops);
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
  FIELD(threads), FIELD(ranks), FIELD(role), FIELD(cold);
  REQUIRED(status), FIELD(reason), FIELD(warnings), FIELD(error), FIELD(tolerance), FIELD(seconds);
  FIELD(flops), FIELD(bytes), FIELD(cell_steps), FIELD(executed_flops), FIELD(least_bytes);
  FIELD(footprint), FIELD(fits_in);
  FIELD(gflops), FIELD(gbytes_per_s), FIELD(gcells_per_s), FIELD(effective_bandwidth);
  FIELD(shape), FIELD(primitives), FIELD(affinity), FIELD(details);
  FIELD(launching_seconds), FIELD(cache), FIELD(roofline), FIELD(diagnosis);
  FIELD(memory), FIELD(transfers), FIELD(timed_out), FIELD(time_limit);
}

RIDGELINE_JSON_FIELDS(Context) {
  FIELD(cpu), FIELD(gpu);
  fields_of_Build(field, value.build);
  FIELD(version), FIELD(date), FIELD(system), FIELD(command), FIELD(seed), FIELD(environment);
  FIELD(backends), FIELD(complete);
}

}  // namespace ridgeline
