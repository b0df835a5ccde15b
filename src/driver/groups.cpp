#include "ridgeline/driver/groups.hpp"

#include <algorithm>

#include "ridgeline/core/lists.hpp"

namespace ridgeline {
namespace {

bool fit_together(const ScheduledRow& a, const ScheduledRow& b) {
  const std::int64_t free = std::min(a.worker->plan.free_host_bytes,
                                     a.worker->backend(a.row.backend).processor->free_bytes);
  return a.row.footprint.value_or(0) + b.row.footprint.value_or(0) <= free / 10 * 9;
}

}  // namespace

bool share_a_process(const ScheduledRow& a, const ScheduledRow& b) {
  return a.worker == b.worker && a.row.backend == b.row.backend && a.row.threads == b.row.threads &&
         a.row.ranks == b.row.ranks;
}

std::vector<Group> groups_of(const std::vector<ScheduledRow>& rows, Pass pass) {
  const auto pairs = [&](const ScheduledRow& item) {
    return pass == Pass::time && item.row.is_local() && !item.row.reason;
  };
  std::vector<Group> groups;
  Group copies;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const ScheduledRow& item = rows[index];
    if (pairs(item) && item.row.ceiling == Ceiling::copy) copies.push_back(index);
    const ScheduledRow* const before = index > 0 ? &rows[index - 1] : nullptr;
    if (before == nullptr || !pairs(item) || !pairs(*before) || !share_a_process(*before, item) ||
        !before->row.is_same_problem(item.row) || groups.back().size() + 1 == most_jobs) {
      groups.emplace_back();
    }
    groups.back().push_back(index);
  }

  Group joined;
  for (Group& group : groups) {
    const ScheduledRow& first = rows[group.front()];
    if (!pairs(first) || !first.row.is_set_beside_copy()) continue;
    const auto copy = std::find_if(copies.begin(), copies.end(), [&](std::size_t index) {
      return share_a_process(first, rows[index]) &&
             first.row.precision == rows[index].row.precision && fit_together(first, rows[index]);
    });
    if (copy == copies.end()) continue;
    group.push_back(*copy);
    add_once(joined, *copy);
  }
  const auto has_joined = [&](const Group& group) { return contains(joined, group.front()); };
  groups.erase(std::remove_if(groups.begin(), groups.end(), has_joined), groups.end());
  return groups;
}

}  // namespace ridgeline
