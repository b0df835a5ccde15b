// Traces a program, and reads what that left.
#pragma once

#include <nlohmann/json.hpp>

#include "ridgeline/core/results_file.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {

inline Tally tally_of(const std::vector<Tally>& tallies, const std::string& name) {
  for (const Tally& tally : tallies) {
    if (tally.name == name) return tally;
  }
  return {};
}

class Trace : public CommandTest {
 protected:
  Outcome trace(const std::string& program, const std::string& variables = "") const {
    return shell("OMP_PROC_BIND=false PATH=$RIDGELINE_TESTS:$PATH " + variables +
                 " ridgeline trace -o t -- " + program);
  }
  TraceSummary summary() const { return std::get<TraceSummary>(read_saved(path("t"))); }
  nlohmann::json chrome() const {
    return nlohmann::json::parse(read("t/trace.json")).at("traceEvents");
  }

  /// "from>to messages bytes" for each cell.
  std::vector<std::string> matrix() const {
    std::vector<std::string> cells;
    for (const auto& [from, to, messages, bytes, seconds] : summary().matrix) {
      cells.push_back(
          (std::ostringstream() << from << ">" << to << " " << messages << " " << bytes).str());
      EXPECT_GT(seconds, 0);
    }
    return cells;
  }
};

}  // namespace ridgeline::test
