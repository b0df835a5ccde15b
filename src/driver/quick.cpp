#include "ridgeline/driver/quick.hpp"

#include <algorithm>
#include <set>

#include "ridgeline/core/lists.hpp"

namespace ridgeline {

void keep_quick_rows(std::vector<ScheduledRow>& rows) {
  std::set<std::string> have_tuned;
  std::set<std::pair<std::string, std::string>> levels_in_use;  // of memory, by place
  for (const ScheduledRow& item : rows) {
    const Record& row = item.row;
    if (row.variant == "tuned") have_tuned.insert(row.kernel);
    if (row.role != Role::ceiling) levels_in_use.insert({row.place(), row.fits_in.value_or("")});
  }
  const auto is_needed = [&](const Record& row) {
    const std::string level = row.fits_in.value_or("");
    // In memory, the copy is the roof.
    if (row.ceiling == Ceiling::triad && level == "memory") return false;
    if (row.role == Role::ceiling && row.bytes > 0)
      return levels_in_use.count({row.place(), level}) > 0;
    return have_tuned.count(row.kernel) == 0 ||
           contains<std::string>({"naive", "tuned", "native", "vendor"}, row.variant);
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(),
                            [&](const ScheduledRow& item) { return !is_needed(item.row); }),
             rows.end());
}

}  // namespace ridgeline
