#include "ridgeline/core/trace_summary.hpp"

#include <filesystem>
#include <fstream>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/json.hpp"
#include "ridgeline/core/json_limits.hpp"
#include "ridgeline/core/notes.hpp"

namespace ridgeline {

constexpr int trace_version = 1;

RIDGELINE_JSON_FIELDS(Tally) {
  REQUIRED(name), REQUIRED(calls), FIELD(seconds), FIELD(least), FIELD(most), FIELD(bytes);
  FIELD(geometries), FIELD(unfinished);
}

RIDGELINE_JSON_FIELDS(RankSplit) {
  REQUIRED(rank), FIELD(serial), FIELD(kernels), FIELD(mpi), FIELD(died), FIELD(copies);
}

RIDGELINE_JSON_FIELDS(Traffic) {
  REQUIRED(from), REQUIRED(to), FIELD(messages), FIELD(bytes), FIELD(seconds);
}

RIDGELINE_JSON_FIELDS(Track) {
  FIELD(name), FIELD(group), FIELD(on_gpu), FIELD(spans);
}

RIDGELINE_JSON_FIELDS(TraceSummary) {
  FIELD(events), FIELD(dropped), FIELD(unmatched), FIELD(world_size), FIELD(kernels), FIELD(copies);
  FIELD(api_calls), FIELD(mpi_calls), FIELD(peak_bytes), FIELD(ranks), FIELD(matrix);
  FIELD(hidden_spans), FIELD(timeline), FIELD(regions);
}

double TraceSummary::imbalance() const {
  double most = 0;
  double sum = 0;
  for (const RankSplit& split : ranks) {
    most = std::max(most, split.outside_mpi());
    sum += split.outside_mpi();
  }
  return sum > 0 ? most * static_cast<double>(ranks.size()) / sum - 1 : 0;
}

std::string trace_summary_json(const TraceSummary& summary) {
  Json json{{"trace_version", trace_version}, {"imbalance", summary.imbalance()}};
  to_json(json, summary);
  return json_text(json) + "\n";
}

std::optional<TraceSummary> read_trace_summary(const std::string& path) {
  std::error_code ignored;
  const std::string name =
      std::filesystem::is_directory(path, ignored) ? path + "/summary.json" : path;
  // Looking into a pipe would take its start away from the reader of results.
  if (!std::filesystem::is_regular_file(name, ignored)) return std::nullopt;
  std::ifstream file(name);
  std::string start(64, ' ');
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  if (start.find("\"trace_version\"") == std::string::npos) return std::nullopt;
  try {
    const Json json = Json::parse(read_json_text(name, largest_saved_mebibytes), nullptr, false);
    if (json.is_discarded()) throw std::runtime_error("it is truncated or not JSON");
    if (json.at("trace_version") != trace_version) {
      throw std::runtime_error("it has trace version " + json_text(json["trace_version"]) +
                               "; use a newer ridgeline");
    }
    return json.get<TraceSummary>();
  } catch (const std::exception& fault) {
    throw UsageError("cannot read '" + name + "': " + excerpt(fault.what(), 300));
  }
}

}  // namespace ridgeline
