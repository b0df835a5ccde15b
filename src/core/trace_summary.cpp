#include "ridgeline/core/trace_summary.hpp"

#include "ridgeline/core/json.hpp"

namespace ridgeline {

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

}  // namespace ridgeline
