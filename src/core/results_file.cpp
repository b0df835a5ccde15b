#include "ridgeline/core/results_file.hpp"

#include <algorithm>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/json.hpp"
#include "ridgeline/core/json_limits.hpp"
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

Results read_results(const std::string& path) {
  std::string part;
  try {
    const Json json = Json::parse(read_json_text(path, largest_saved_mebibytes));
    if (!json.contains("schema_version") || !json["schema_version"].is_number_unsigned() ||
        json["schema_version"] == 0 || !json.contains("results") || !json["results"].is_array()) {
      throw std::runtime_error("it is not a Ridgeline results file");
    }
    if (json["schema_version"] > schema_version) {
      throw std::runtime_error("it has schema version " + json_text(json["schema_version"]) +
                               ", and this ridgeline reads up to " +
                               std::to_string(schema_version) + "; use a newer ridgeline");
    }
    Results results;
    FieldReader(json).required("context", results.context);
    upgrade(json["context"], results.context);
    for (const Json& item : json["results"]) {
      part = "row " + std::to_string(results.rows.size() + 1) + ": ";
      Record& row = results.rows.emplace_back(item.get<Record>());
      upgrade(item, row);
      if (!contains(layout_names, row.size.layout) || row.size.batch < 1)
        throw std::runtime_error("its layout or its batch is not one that a product can have");
      if (row.size.extents.empty()) throw std::runtime_error("its size has no extents");
      check_timing(row);
    }
    return results;
  } catch (const Json::parse_error& fault) {
    throw UsageError("cannot read '" + path + "': it is truncated or not JSON (at byte " +
                     std::to_string(fault.byte) + ")");
  } catch (const std::exception& fault) {
    throw UsageError("cannot read '" + path + "': " + part + excerpt(fault.what(), 300));
  }
}

}  // namespace ridgeline
