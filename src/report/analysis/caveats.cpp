#include "ridgeline/report/analysis/caveats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ridgeline/core/lists.hpp"

namespace ridgeline {
namespace {

const char* brief_of(Warning::Kind kind) {
  switch (kind) {
    case Warning::Kind::noisy:
      return "noisy";
    case Warning::Kind::few_samples:
      return "few samples";
    case Warning::Kind::crowded:
      return "oversubscribed";
    case Warning::Kind::handicap:
      return "handicapped vendor";
    case Warning::Kind::past_ceiling:
      return "past a ceiling";
    case Warning::Kind::other:
      break;
  }
  return "see its warning";
}

}  // namespace

void add_caveats(const Record& row, std::vector<Caveat>& list) {
  const std::string who = row.variant + " on " + row.place();
  for (const Warning& warning : row.warnings)
    add_once(list, {brief_of(warning.kind), who + ": " + warning});
  if (row.is_bad())
    add_once(list, {row.variant + " " + to_text(row.status),
                    who + " is " + to_text(row.status) + ", and is left out"});
  if (row.cold) add_once(list, {"cold", "the caches were emptied before every run"});
  if (row.is_in_cache())
    add_once(list,
             {"in " + *row.fits_in, "on " + row.place() + " the data fit in " + *row.fits_in});
}

std::string brief_text(const std::vector<Caveat>& caveats) {
  std::vector<std::string> words;
  for (const Caveat& caveat : caveats) add_once(words, caveat.brief);
  return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace ridgeline
