#include "ridgeline/core/results_file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/json.hpp"

namespace ridgeline {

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
  std::ifstream file(path);
  if (!file) throw UsageError("cannot read '" + path + "': " + std::strerror(errno));
  std::string part;
  try {
    const Json json = Json::parse(file);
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
    for (const Json& item : json["results"]) {
      part = "row " + std::to_string(results.rows.size() + 1) + ": ";
      const Record& row = results.rows.emplace_back(item.get<Record>());
      if (row.status == Status::ok && !(row.seconds && row.seconds->median > 0)) {
        throw std::runtime_error("it is ok but has no positive time");
      }
    }
    return results;
  } catch (const Json::parse_error& fault) {
    throw UsageError("cannot read '" + path + "': it is truncated or not JSON (at byte " +
                     std::to_string(fault.byte) + ")");
  } catch (const std::exception& fault) {
    throw UsageError("cannot read '" + path + "': " + part + fault.what());
  }
}

}  // namespace ridgeline
