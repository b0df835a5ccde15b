#include "ridgeline/core/results_file.hpp"

#include <algorithm>
#include <filesystem>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/json.hpp"
#include "ridgeline/core/json_file.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/upgrade.hpp"

namespace ridgeline {
namespace {

void check_timing(const Record& row) {
  if (row.status != Status::ok) return;
  const auto is_time = [](double seconds) { return seconds > 0; };
  const auto are_times = [&](const std::vector<double>& list) {
    return std::all_of(list.begin(), list.end(), is_time);
  };
  if (!row.seconds || !is_time(row.seconds->median) || !are_times(row.seconds->samples) ||
      !are_times(row.seconds->pace)) {
    throw std::runtime_error("it is ok but has no positive time");
  }
  for (const auto& [rival, ratio] : row.ratios) {
    if (!(0 < ratio.low && ratio.low <= ratio.value && ratio.value <= ratio.high)) {
      throw std::runtime_error("its ratio to '" + rival + "' does not lie in its interval");
    }
  }
  auto left = static_cast<std::int64_t>(row.seconds->samples.size());
  for (const std::int64_t count : row.seconds->rounds) {
    if (count < 1 || count > left) throw std::runtime_error("its rounds do not match its samples");
    left -= count;
  }
}

/// JSON's members have no order, and tools that sort them turn m, n, k into k, m, n.
void order_axes(const std::vector<std::string>& axes, Problem& size) {
  const auto position = [&](const auto& extent) {
    return std::find(axes.begin(), axes.end(), extent.first);
  };
  std::stable_sort(size.extents.begin(), size.extents.end(),
                   [&](const auto& a, const auto& b) { return position(a) < position(b); });
}

Record row_of(const Json& json) {
  auto row = json.get<Record>();
  upgrade(json, row);
  std::vector<std::string> axes = implied_axes(row);
  FieldReader{json}("axes", axes);
  order_axes(axes, row.size);
  if (row.cache && row.cache->size) order_axes(axes, *row.cache->size);
  if (!contains(layout_names, row.size.layout) || row.size.batch < 1)
    throw std::runtime_error("its layout or its batch is not one that a product can have");
  if (row.size.extents.empty()) throw std::runtime_error("its size has no extents");
  check_timing(row);
  return row;
}

Results results_of(const Json& json) {
  if (!json.contains("schema_version") || !json["schema_version"].is_number_unsigned() ||
      json["schema_version"] == 0 || !json.contains("results") || !json["results"].is_array()) {
    throw std::runtime_error("it is not a Ridgeline results file");
  }
  if (json["schema_version"] > schema_version) {
    throw std::runtime_error("it has schema version " + json_text(json["schema_version"]) +
                             ", and this ridgeline reads up to " + std::to_string(schema_version) +
                             "; use a newer ridgeline");
  }
  Results results;
  FieldReader(json).required("context", results.context);
  upgrade(json["context"], results.context);
  for (const Json& item : json["results"]) {
    try {
      results.rows.push_back(row_of(item));
    } catch (const std::runtime_error& fault) {
      throw std::runtime_error("row " + std::to_string(results.rows.size() + 1) + ": " +
                               fault.what());
    }
  }
  return results;
}

TraceSummary trace_of(const Json& json) {
  if (json["trace_version"] != trace_version) {
    throw std::runtime_error("it has trace version " + json_text(json["trace_version"]) +
                             "; use a newer ridgeline");
  }
  return json.get<TraceSummary>();
}

}  // namespace

std::string results_json(const Results& results) {
  // One row a line: as easy to search and to diff as to parse.
  std::string text = "{\"schema_version\": " + std::to_string(schema_version) +
                     ",\n\"context\": " + json_text(results.context, 2) + ",\n\"results\": [";
  const char* separator = "\n";
  for (const Record& row : results.rows) {
    text += separator + json_text(row);
    separator = ",\n";
  }
  return text + "\n]}\n";
}

SavedFile read_saved(const std::string& path) {
  std::error_code absent;
  const std::string summary = path + "/summary.json";
  const std::string& name =
      !path.empty() && std::filesystem::exists(summary, absent) ? summary : path;
  try {
    const Json json = Json::parse(read_json_text<Json>(name, largest_saved_mebibytes));
    if (json.contains("trace_version")) return trace_of(json);
    return results_of(json);
  } catch (const Json::parse_error& fault) {
    throw UsageError("cannot read '" + name + "': it is truncated or not JSON (at byte " +
                     std::to_string(fault.byte) + ")");
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& fault) {
    throw UsageError("cannot read '" + name + "': " + excerpt(fault.what(), 300));
  }
}

Results read_results(const std::string& path) {
  SavedFile file = read_saved(path);
  if (auto* const results = std::get_if<Results>(&file)) return std::move(*results);
  throw UsageError("cannot read '" + path + "': it is a trace, not a Ridgeline results file");
}

}  // namespace ridgeline
