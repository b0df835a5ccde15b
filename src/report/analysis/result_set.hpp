// Saved runs from several machines, sorted by the processor that each row ran on.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/trace_summary.hpp"
#include "ridgeline/report/analysis/analysis.hpp"

namespace ridgeline {

struct SavedRun {
  std::string name;
  Results results;
};

struct SavedTrace {
  std::string name;
  TraceSummary summary;
};

/// The last part of a path.
std::string short_name(const std::string& path);

/// Files share a site if they describe the same processor and instruction set.
struct Site {
  std::string name;
  BackendKind kind;
  const Processor* processor = nullptr;  ///< Null if the files do not describe it.

  bool is_gpu() const { return kind == BackendKind::gpu; }
};

struct Entry {
  const Record* row;
  const SavedRun* run;
  std::size_t site;
  Ratios ratios;            ///< Within its own run.
  bool superseded = false;  ///< A later file ran the same row on the same site.
};

/// The variants that ran on one problem.
struct SizeGroup {
  std::vector<const Entry*> entries;
  bool has_tuned = false;

  const Record& any() const { return *entries.front()->row; }
  /// Of those that are not superseded, the fastest correct row that `wanted` accepts, or null.
  const Entry* fastest(const std::function<bool(const Record&)>& wanted) const;
  /// `tuned`, or any portable variant of a kernel without one.
  bool stands_for_portable(const Record& row) const;
  /// The fastest of those.
  const Entry* portable() const;
};

/// One kernel and precision on one site, back end, thread count and set of conditions.
struct Series {
  std::size_t site;
  std::string processor;         ///< The name of that.
  std::string platform;          ///< "AMD EPYC, openmp:4".
  std::vector<SizeGroup> sizes;  ///< From the least work to the most.
  /// Whether it speaks for its back end: a plain run if there is one, with the most threads.
  bool leads = false;
  bool is_only_of_its_kind = true;  ///< No other GPU, or for a CPU no other CPU, is in the set.

  const Record& any() const { return sizes.front().any(); }
  bool has_kernel_of(const Series& other) const {
    return any().kernel == other.any().kernel && any().precision == other.any().precision;
  }
};

class ResultSet {
 public:
  explicit ResultSet(std::vector<SavedRun> runs, std::vector<SavedTrace> traces = {});
  ResultSet(const ResultSet&) = delete;
  ResultSet& operator=(const ResultSet&) = delete;

  const std::vector<SavedRun>& runs() const { return runs_; }
  const std::vector<SavedTrace>& traces() const { return traces_; }
  const std::vector<Site>& sites() const { return sites_; }
  const std::vector<Entry>& entries() const { return entries_; }
  /// Kernels keep the order of the files; the ceilings have no series.
  const std::vector<Series>& all_series() const { return all_series_; }

 private:
  void find_sites();
  void mark_superseded();
  void build_series();

  std::vector<SavedRun> runs_;
  std::vector<SavedTrace> traces_;
  std::vector<Site> sites_;
  std::vector<Entry> entries_;
  std::vector<Series> all_series_;
};

/// The series of each kernel and precision.
std::vector<std::vector<const Series*>> series_by_kernel(const ResultSet& result_set);

/// The rate that a row is best known by.
struct Rate {
  std::optional<double> value;
  const char* unit;

  std::string text() const;
};

Rate rate_of(const Record& row);

/// A key for each row that is the same from run to run. It has the tile shape only where the run
/// tried several.
std::vector<RowKey> row_keys(const std::vector<Record>& rows);
/// Its label, and that shape.
std::string name_of(const RowKey& key);

}  // namespace ridgeline
