// What the page's scripts draw. Rows and series refer to each other by position.
#include <cmath>

#include "ridgeline/report/analysis/answers.hpp"
#include "ridgeline/report/analysis/roofline.hpp"
#include "ridgeline/report/analysis/speedup.hpp"
#include "ridgeline/report/analysis/suggestions.hpp"
#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/report/page/page.hpp"
#include "ridgeline/report/terminal/movement_table.hpp"

namespace ridgeline {
namespace {

/// Leaves out what is not known, which keeps a page of many rows small.
template <class T>
void put(Json& json, const char* key, const std::optional<T>& value) {
  if (value) json[key] = *value;
}

Json ratio_json(const Ratio& ratio) {
  return {{"value", ratio.value},
          {"low", ratio.low},
          {"high", ratio.high},
          {"paired", ratio.paired},
          {"wide", ratio.is_too_wide()}};
}

void put(Json& json, const char* key, const std::optional<Ratio>& ratio) {
  if (ratio) json[key] = ratio_json(*ratio);
}

Json caveats_json(const std::vector<Caveat>& caveats) {
  Json list = Json::array();
  for (const Caveat& caveat : caveats) list.push_back(caveat.text);
  return list;
}

/// Sizes are of one shape if their sides are in the same proportions, and their steps the same.
std::string proportions(const Problem& size) {
  const std::vector<std::int64_t> sides = size.sides();
  std::string text = std::to_string(size.steps()) + size.form();
  for (const std::int64_t side : sides) {
    text += " " + std::to_string(std::lround(4 * std::log2(static_cast<double>(side) /
                                                           static_cast<double>(sides.front()))));
  }
  return text;
}

Json cache_json(const CacheFigures& cache) {
  Json json{{"source", to_text(cache.source)}};
  put(json, "reason", cache.reason);
  put(json, "l1", cache.l1_hit_rate);
  put(json, "l2", cache.l2_hit_rate);
  put(json, "ll", cache.ll_hit_rate);
  put(json, "l1Bytes", cache.l1_bytes);
  put(json, "l2Bytes", cache.l2_bytes);
  put(json, "dramBytes", cache.dram_bytes);
  put(json, "least", cache.least_bytes);
  if (cache.size) json["size"] = cache.size->text();
  return json;
}

Json row_json(const Entry& entry) {
  const Record& row = *entry.row;
  const Rate rate = rate_of(row);
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(32);
  const FieldWriter field(json);
  field("site", entry.site), field("file", entry.run->name);
  field("kernel", row.kernel), field("variant", row.variant), field("precision", row.precision);
  field("backend", row.backend), field("place", row.place()), field("conditions", row.conditions());
  field("memory", row.memory), field("ranks", row.ranks), field("size", row.size.text()),
      field("work", row.work());
  field("role", row.role), field("status", row.status), field("unit", rate.unit);
  field("footprint", row.footprint.value_or(row.bytes));
  field("proportions", proportions(row.size)), field("gpu", row.is_gpu());
  if (entry.superseded) json["superseded"] = true;
  put(json, "threads", row.threads);
  put(json, "reason", row.reason);
  put(json, "level", row.fits_in);
  put(json, "shape", row.shape);
  put(json, "primitives", row.primitives);
  if (!row.warnings.empty()) json["warnings"] = row.warnings;
  if (row.status != Status::ok) return json;

  json["seconds"] = row.seconds->median;
  put(json, "noise", row.seconds->noise);
  put(json, "rate", rate.value);
  put(json, "native", entry.ratios.native);
  put(json, "vendor", entry.ratios.vendor);
  if (row.cache) json["cache"] = cache_json(*row.cache);
  if (const auto& parts = row.transfers) {
    json["transfers"] = {{"in", parts->to_gpu.seconds},
                         {"kernel", parts->kernel_seconds},
                         {"out", parts->to_host.seconds}};
  }
  if (row.ceiling == Ceiling::messages) {
    json["message"] = {{"bytes", row.size.extents.at(0).second}, {"seconds", message_seconds(row)}};
  }
  if (row.roofline) {
    const auto executed = static_cast<double>(row.executed_flops.value_or(row.flops));
    json["roof"] = {{"intensity", row.roofline->intensity},
                    {"gflops", executed / row.seconds->median / 1e9},
                    {"share", row.roofline->share},
                    {"bound", bound_of(row, *row.roofline)}};
  }
  for (const Finding& finding : row.diagnosis) json["diagnosis"].push_back(finding.text);
  return json;
}

Json series_json(const Series& series, const ResultSet& result_set) {
  const auto position = [&](const Entry* entry) { return entry - result_set.entries().data(); };
  Json rows = Json::array();
  Json best = Json::array();
  for (const SizeGroup& group : series.sizes) {
    for (const Entry* entry : group.entries) {
      if (!entry->superseded) rows.push_back(position(entry));
    }
    if (const Entry* entry = best_of(group)) best.push_back(position(entry));
  }
  Json caches = Json::array();
  const Site& site = result_set.sites()[series.site];
  if (site.processor != nullptr) {
    for (const CacheLevel& cache : site.processor->caches) {
      // A GPU empties its L1 between launches.
      if (site.is_gpu() && cache.level == 1) continue;
      caches.push_back(
          {{"level", cache.level}, {"bytes", reachable_bytes(cache, series.any().threads)}});
    }
  }
  return {{"platform", series.platform},
          {"leads", series.leads},
          {"rows", rows},
          {"best", best},
          {"caches", caches}};
}

Json commands_json(const ResultSet& result_set) {
  return {{"sweep", suggested_run(result_set, "--sweep --json sweep.json")},
          {"roofline", suggested_run(result_set, "--roofline --json roofline.json")},
          {"cache", suggested_run(result_set, "--cache --json cache.json")},
          {"memory", suggested_run(result_set, "--memory --json memory.json")},
          {"threads", suggested_run_at_one_size(
                          result_set, "--backend openmp --threads 1,2,4,8 --json threads.json")}};
}

}  // namespace

std::string render_html(const ResultSet& result_set) {
  const auto position = [&](const Series* series) {
    return series - result_set.all_series().data();
  };
  Json::array_t sites, rows, all_series, near, speedups, traces;
  for (const auto& [name, summary] : result_set.traces()) {
    traces.push_back({{"name", name},
                      {"note", trace_note(summary)},
                      {"tables", trace_tables(summary)},
                      {"summary", Json::parse(trace_summary_json(summary))}});
  }
  for (const Site& site : result_set.sites()) {
    sites.push_back({{"name", site.name}, {"gpu", site.is_gpu()}});
  }
  for (const Entry& entry : result_set.entries()) rows.push_back(row_json(entry));
  for (const Series& series : result_set.all_series())
    all_series.push_back(series_json(series, result_set));
  for (const Headline& item : headlines(result_set)) {
    if (!item.has_baseline()) continue;
    Json& json = near.emplace_back(Json{{"row", item.portable - result_set.entries().data()},
                                        {"nativeName", native_name(*item.portable->row)},
                                        {"caveats", caveats_json(item.caveats)}});
    put(json, "plain", item.plain), put(json, "native", item.native),
        put(json, "vendor", item.vendor);
  }
  for (const Speedup& speedup : gpu_speedups(result_set)) {
    const auto& [gpu, cpu] = speedup.resident;
    Json trips = Json::array();
    for (const RoundTrip& trip : speedup.round_trips) {
      trips.push_back({{"ratio", ratio_json(trip.ratio())},
                       {"pinned", is_pinned(trip.copies->memory)},
                       {"size", trip.gpu->size.text()},
                       {"pay", trip.pay_text()}});
    }
    speedups.push_back({{"gpu", position(speedup.gpu)},
                        {"cpu", position(speedup.cpu)},
                        {"ratio", ratio_json(speedup.resident.ratio())},
                        {"size", gpu->size.text()},
                        {"gpuVariant", gpu->variant},
                        {"cpuVariant", cpu->variant},
                        {"cpuPlace", cpu->place()},
                        {"trips", trips},
                        {"caveats", caveats_json(speedup.caveats)},
                        {"crossover", speedup.sizes_compared < 2 ? "" : speedup.crossover_text()}});
  }
  Json data{{"tables",
             {{"cost", cost_table(result_set)},
              {"speedUp", speedup_table(result_set)},
              {"portability", portability_table(result_set)},
              {"machines", machines_table(result_set)}}},
            {"commands", commands_json(result_set)},
            {"sites", sites},
            {"cost", near},
            {"speedups", speedups},
            {"traces", traces},
            {"allSeries", all_series}};
  data["rows"] = std::move(rows);
  return page_of(data);
}

}  // namespace ridgeline
