#include "ridgeline/benchmarks/harness/measure.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <list>

#include "ridgeline/benchmarks/harness/staging.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/statistics.hpp"

namespace ridgeline {
namespace {

std::string fastest_shape(const Sampler& sampler, Workload& workload, const Variant& variant) {
  std::string best;
  double least = std::numeric_limits<double>::infinity();
  workload.reset();
  for (const std::string& shape : variant.shapes) {
    const double seconds = sampler.trial(variant.prepare(workload, shape).run);
    if (seconds < least) {
      least = seconds;
      best = shape;
    }
  }
  return best;
}

std::int64_t passes_of(const Mapping& mapping, const Record& row) {
  return (row.size.steps() + mapping.fused_steps - 1) / mapping.fused_steps;
}

/// A row while it is being measured.
class Measurement {
 public:
  Measurement(const Bench& bench, const Sampler& sampler, const PendingRow& pending)
      : pending_(pending), row_(pending.row), workload_(pending.workload()) {
    const Variant& variant = pending.variant;
    if (row_.memory != Memory::resident)
      staging_.emplace(bench.device, bench.clock, workload_, *bench.operands, row_);
    if (variant.fastest_shape && !row_.shape)
      row_.shape = fastest_shape(sampler, workload_, variant);
    prepared_ = variant.prepare(workload_, row_.shape.value_or(""));
    row_.cold = bench.settings.cold;
    row_.details.insert(prepared_.details.begin(), prepared_.details.end());
    const auto kind = variant.role == Role::vendor ? Warning::Kind::handicap : Warning::Kind::other;
    for (const std::string& text : prepared_.warnings) add_once(row_.warnings, {kind, text});
    row_.affinity = bench.device.affinity();

    const std::function<void()> kernel = [this] { mapping_ = prepared_.run(); };
    runner.range = row_.kernel + "_" + row_.variant;
    runner.run = staging_ ? [this, kernel] { staging_->run(kernel); } : kernel;
    runner.reset = [this] {
      workload_.reset();
      prepared_.reset();
      if (staging_) staging_->reset();
    };
    if (is_managed(row_.memory) || workload_.needs_reset_before_each_run()) {
      runner.before_each_run = [this] {
        if (workload_.needs_reset_before_each_run()) runner.reset();
        if (is_managed(row_.memory)) staging_->rewind();
      };
    }
    runner.timing = pending.timing;
    runner.check = [this] { check(); };
    runner.role = variant.role;
    runner.loads_code = variant.role == Role::vendor || variant.is_model || row_.is_gpu();
    runner.own_threads =
        (variant.role == Role::vendor && row_.threads > 1) || (variant.is_model && !row_.is_gpu());
  }
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;

  void check() {
    prepared_.collect();
    if (staging_) row_.transfers = staging_->finish();
    note_mapping(mapping_, row_);
    // A variant of several products may have left the work to one.
    if (pending_.variant.products > 1 && mapping_.units == Units::vector)
      row_.executed_flops = row_.flops;
    const Check check = workload_.check();
    row_.tolerance = check.tolerance;
    row_.error = std::isfinite(check.error) ? std::optional(check.error) : std::nullopt;
    if (check.error <= check.tolerance) return;
    row_.status = Status::wrong;
    row_.transfers.reset();
    row_.reason = row_.error ? fmt::format("error {:.2e} is above the tolerance {:.2e}",
                                           check.error, check.tolerance)
                             : "the output holds NaN or infinity, or was not all written";
  }

  bool is_right() const { return row_.status != Status::wrong; }

  /// Reports the row with the samples that it has, and forgets them again unless it is final.
  void report(bool is_final) {
    const Record before = row_;
    if (is_right()) {
      row_.accept(runner.summary());
      if (const auto warning = noise_warning(*row_.seconds)) row_.warnings.push_back(*warning);
    }
    pending_.report(is_final);
    if (!is_final) row_ = before;
  }

  void set_beside(const Measurement& rival) {
    const Record& other = rival.row_;
    const bool is_baseline =
        other.kernel == row_.kernel &&
        (other.role == Role::native || other.role == Role::vendor || other.variant == "naive");
    const bool is_roof = other.ceiling == Ceiling::copy && row_.is_set_beside_copy();
    if (&rival == this || !is_right() || !rival.is_right() || !(is_baseline || is_roof)) return;
    if (const auto ratio = paired_ratio(runner.turns, rival.runner.turns, row_.backend_kind)) {
      const double more_work =
          is_roof ? static_cast<double>(row_.bytes) / static_cast<double>(other.bytes) : 1;
      row_.ratios[is_roof ? "copy" : other.variant] = ratio->times(more_work);
    }
  }

  void note_surroundings(double launch_seconds) {
    if (runner.disturbed) {
      row_.warnings.emplace_back(
          row_.role == Role::vendor ? Warning::Kind::handicap : Warning::Kind::other,
          "idle threads of OpenMP or the BLAS kept spinning beside it; see OMP_WAIT_POLICY");
    }
    if (!is_right() || row_.role == Role::ceiling || !row_.is_local()) return;
    const std::int64_t launches = passes_of(mapping_, row_) + (mapping_.slices > 1 ? 1 : 0);
    row_.launching_seconds = static_cast<double>(launches) * launch_seconds;
  }

  Runner runner;

 private:
  const PendingRow& pending_;
  Record& row_;
  Workload& workload_;
  std::optional<Staging> staging_;
  Prepared prepared_;
  Mapping mapping_;
};

}  // namespace

void note_mapping(const Mapping& mapping, Record& row) {
  if (!mapping.shape.empty()) row.shape = mapping.shape;
  if (!mapping.primitives.empty()) row.primitives = mapping.primitives;
  row.units = mapping.units;
  if (mapping.slices > 1) row.details["slices"] = std::to_string(mapping.slices);
  const std::int64_t steps = row.size.steps();
  const std::int64_t passes = passes_of(mapping, row);
  row.effective_bandwidth = passes < steps;
  row.least_bytes = row.effective_bandwidth ? row.bytes / steps * passes : row.bytes;
}

void measure_together(const Bench& bench, const std::vector<PendingRow>& rows) {
  Sampler sampler(bench.device, bench.settings, bench.clock);
  std::list<Measurement> going_on;
  std::vector<Runner*> runners;
  for (const PendingRow& pending : rows) {
    pending.timing(false);
    Measurement& next = going_on.emplace_back(bench, sampler, pending);
    const bool goes_on = sampler.start(next.runner);
    // In company it is checked at once: a wrong row then costs no more time, and a run that is cut
    // short keeps those that are right.
    if (!goes_on || rows.size() > 1) next.check();
    if (!goes_on || !next.is_right()) {
      next.report(true);
      going_on.pop_back();
      continue;
    }
    if (rows.size() > 1) next.report(false);
    runners.push_back(&next.runner);
  }
  if (runners.empty()) return;
  sampler.take_turns(runners);
  const double launch_seconds = sampler.launch_seconds();
  for (Measurement& one : going_on) {
    for (const Measurement& rival : going_on) one.set_beside(rival);
    one.note_surroundings(launch_seconds);
    one.report(true);
  }
}

void measure(const Bench& bench, Workload& workload, const Variant& variant, Record& row) {
  measure_together(bench, {{variant, row, [&]() -> Workload& { return workload; }, bench.timing,
                            [](bool /*is_final*/) {}}});
}

}  // namespace ridgeline
