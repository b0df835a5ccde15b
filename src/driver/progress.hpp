// Progress on stderr: one line that updates at a terminal, and a line every few seconds in a log.
#pragma once

#include <string>

namespace ridgeline {

void show_progress(const std::string& text);
/// Erases the line, as must be done before anything goes to stdout.
void end_progress();

/// "[3/80] label (about 40 s left)". The estimate starts from a guess at a row's time, and comes to
/// follow the `elapsed` time of the `done` rows.
std::string progress_line(std::size_t number, std::size_t total, const std::string& label,
                          double done, double to_do, double elapsed, double guess);

}  // namespace ridgeline
