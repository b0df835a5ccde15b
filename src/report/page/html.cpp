// What the page's scripts draw. Rows and series refer to each other by position.
#include <cmath>

#include "ridgeline/report/analysis/roofline.hpp"
#include "ridgeline/report/analysis/sentences.hpp"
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

void put(Json& json, const char* key, const std::optional<Ratio>& ratio) {
  if (ratio) json[key] = {{"value", ratio->value}, {"text", ratio_cell(ratio)}};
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

Json panel_json(const Headline& item, const ResultSet& result_set) {
  const auto rate = [](const Record* row) {
    return row != nullptr ? rate_of(*row).value : std::nullopt;
  };
  Json rates = Json::object(), details = Json::array();
  put(rates, "portable", rate(&item.row()));
  put(rates, "hand-written", rate(item.native_row));
  put(rates, "vendor", rate(item.vendor_row));
  put(rates, "roof", item.roof_rate());
  std::string ratios;
  for (const auto& [ratio, baseline] : {std::pair(item.native, native_name(item.row())),
                                        {item.vendor, "the vendor"},
                                        {item.portable->ratios.copy, "a copy"}}) {
    if (ratio) ratios += (ratios.empty() ? "" : "; ") + ratio->text() + " of " + baseline;
  }
  for (const Caveat& caveat : item.caveats) details.push_back(caveat.text);
  return {{"row", item.portable - result_set.entries().data()},
          {"rates", rates},
          {"ratios", ratios},
          {"caveats", brief_text(item.caveats)},
          {"details", details}};
}

/// By precision.
Json overviews_json(const ResultSet& result_set) {
  Json overviews = Json::object();
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    Json& overview = overviews[to_text(precision)] = Json::object();
    for (const Headline& item : processor_headlines(result_set, precision))
      overview["panels"].push_back(panel_json(item, result_set));
    for (const auto& [question, sentences] : answers(result_set, precision))
      overview["answers"].push_back({{"question", question}, {"sentences", sentences}});
  }
  return overviews;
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
  Json::array_t sites, rows, all_series, speedups, traces;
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
  for (const Speedup& speedup : gpu_speedups(result_set)) {
    speedups.push_back({{"gpu", position(speedup.gpu)},
                        {"cpu", position(speedup.cpu)},
                        {"swept", speedup.sizes_compared >= 2}});
  }
  Json data{{"tables",
             {{"cost", cost_table(result_set)},
              {"speedup", speedup_table(result_set)},
              {"portability", portability_table(result_set)},
              {"machines", machines_table(result_set)}}},
            {"commands", commands_json(result_set)},
            {"sites", sites},
            {"overviews", overviews_json(result_set)},
            {"speedups", speedups},
            {"traces", traces},
            {"allSeries", all_series}};
  data["rows"] = std::move(rows);
  return page_of(data);
}

}  // namespace ridgeline
