#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ridgeline/core/json.hpp"
#include "ridgeline/report/formats/formats.hpp"

namespace ridgeline {
namespace {

/// "matmul/tuned/openmp:4/f32/512x512x512".
std::string benchmark_name(std::string name) {
  for (std::size_t at = 0; (at = name.find(", ", at)) != std::string::npos;)
    name.replace(at, 2, "/");
  std::size_t at = 0;
  for (int word = 0; word < 4; ++word) name.at(at = name.find(' ', at)) = '/';
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

/// One repetition for each sample, which its U test needs, and then the median with the rates.
/// There may be a million of them, so they are written straight to the text.
void append_row(std::string& text, const Record& row, const std::string& name) {
  const Timing& timing = *row.seconds;
  const std::vector<double> samples =
      timing.samples.empty() ? std::vector{timing.median} : timing.samples;
  const std::string quoted = json_text(name);
  const std::string start =
      fmt::format(R"({{"iterations":{},"time_unit":"ns","run_name":{},"name":)",
                  timing.runs_per_sample, quoted);
  const auto append = [&](const std::string& own_name, const std::string& kind, double seconds) {
    const std::string time = fmt::to_string(std::round(seconds * 1e12) / 1e3);
    text.append(text.back() == '[' ? "\n" : ",\n").append(start).append(own_name).append(kind);
    text.append(",\"real_time\":").append(time).append(",\"cpu_time\":").append(time).append("}");
  };
  const std::string iteration = R"(,"run_type":"iteration")";
  for (const double sample : samples) append(quoted, iteration, sample);
  append(json_text(name + "_median"),
         fmt::format(R"(,"run_type":"aggregate","aggregate_name":"median","aggregate_unit":"time",)"
                     R"("bytes_per_second":{},"flops_per_second":{})",
                     static_cast<double>(row.bytes) / timing.median,
                     static_cast<double>(row.flops) / timing.median),
         timing.median);
}

}  // namespace

std::string render_gbench(const ResultSet& result_set) {
  const Context& first = result_set.runs().front().results.context;
  const Json context{{"date", first.date},
                     {"executable", "ridgeline"},
                     {"cpu", first.cpu ? Json(*first.cpu) : Json()},
                     {"gpu", first.gpu ? Json(*first.gpu) : Json()}};
  std::string text = "{\"context\":" + json_text(context) + ",\n\"benchmarks\":[";
  auto entry = result_set.entries().begin();
  for (const SavedRun& run : result_set.runs()) {
    for (const RowKey& key : row_keys(run.results.rows)) {
      std::string name = name_of(key);
      if (result_set.runs().size() > 1) name += ", " + result_set.sites()[entry->site].name;
      if (entry->superseded) name += " (" + run.name + ")";
      if (entry->row->status == Status::ok) append_row(text, *entry->row, benchmark_name(name));
      ++entry;
    }
  }
  return text + "\n]}\n";
}

}  // namespace ridgeline
