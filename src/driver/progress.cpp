#include "ridgeline/driver/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "ridgeline/core/notes.hpp"

namespace ridgeline {
namespace {

/// A line that wrapped could not be erased.
void show_at_terminal(const std::string& text) {
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const std::size_t columns = window.ws_col > 0 ? window.ws_col : 80;
  note(printable(text).substr(0, columns - 1), "");
  progress_is_shown = true;
}

/// Every five seconds, and after ten minutes more rarely.
void show_in_log(const std::string& text) {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point start = Clock::now();
  static double next = 0;
  const double elapsed = std::chrono::duration<double>(Clock::now() - start).count();
  if (elapsed < next) return;
  next = elapsed + std::clamp(elapsed / 120, 5.0, 60.0);
  note(text);
}

}  // namespace

void show_progress(const std::string& text) {
  isatty(STDERR_FILENO) != 0 ? show_at_terminal(text) : show_in_log(text);
}

void end_progress() {
  note("", "");
}

std::string progress_line(std::size_t number, std::size_t total, const std::string& label,
                          double done, double to_do, double elapsed, double guess) {
  constexpr double weight = 4;  // of the guess, in rows
  const double left = to_do * (elapsed + weight * guess) / (done + weight);
  return fmt::format("[{}/{}] {} (about {:.0f} {} left)", number, total, label,
                     left < 120 ? left + 0.5 : left / 60, left < 120 ? "s" : "min");
}

}  // namespace ridgeline
