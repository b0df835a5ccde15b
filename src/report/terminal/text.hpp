// Text for a terminal of 100 columns. Tables and wrapped text are made printable.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/core/printable.hpp"

namespace ridgeline {

inline constexpr std::size_t line_width = 100;

inline constexpr const char* incomplete_notice = "This run is incomplete: it was cut short.";

/// Indented columns, each aligned by its letter in `alignments`: l or r.
class TextTable {
 public:
  explicit TextTable(std::string alignments) : alignments_(std::move(alignments)) {}
  void add(std::vector<std::string> cells);
  /// With a `header`, columns that are empty in every row are left out. They move closer
  /// together if that makes the lines fit.
  std::string text(const std::vector<std::string>& header = {}) const;

 private:
  std::string alignments_;
  std::vector<std::vector<std::string>> rows_;
};

/// Continues each line that is too long on another, and leaves the others as they are.
std::string folded(const std::string& text);

/// Breaks `text` into lines, the first indented by `indent` and the others by two more.
std::string wrapped(const std::string& text, std::size_t indent = 0);

}  // namespace ridgeline
