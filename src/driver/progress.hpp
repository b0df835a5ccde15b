// The lines that say which row is being run, and how long the rest will take.
#pragma once

#include <fmt/format.h>

#include <string>

namespace ridgeline {

/// "[3/80] label (about 40 s left)". The estimate starts from a guess at a row's time, and comes to
/// follow the `elapsed` time of the `done` rows.
inline std::string progress_line(std::size_t number, std::size_t total, const std::string& label,
                                 double done, double to_do, double elapsed, double guess) {
  constexpr double weight = 4;  // of the guess, in rows
  const double left = to_do * (elapsed + weight * guess) / (done + weight);
  return fmt::format("[{}/{}] {} (about {:.0f} {} left)", number, total, label,
                     left < 120 ? left + 0.5 : left / 60, left < 120 ? "s" : "min");
}

}  // namespace ridgeline
