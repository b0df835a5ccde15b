#include "ridgeline/report/terminal/text.hpp"

#include <algorithm>
#include <sstream>

namespace ridgeline {

namespace {

/// Of UTF-8 text, one a character.
std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

void TextTable::add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string TextTable::text(const std::vector<std::string>& header) const {
  std::vector<std::size_t> widths(alignments_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths.at(column) = std::max(widths[column], width_of(row[column]));
  }
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (widths.at(column) > 0) widths[column] = std::max(widths[column], width_of(header[column]));
  }
  const auto line_of = [&](const std::vector<std::string>& row, const char* gap) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      line += (line.empty() ? "  " : gap) +
              (alignments_[column] == 'l' ? row[column] + padding : padding + row[column]);
    }
    return line.erase(line.find_last_not_of(' ') + 1);
  };
  const auto fits = [&](const auto& row) { return line_of(row, "  ").size() <= line_width; };
  const char* const gap =
      fits(header) && std::all_of(rows_.begin(), rows_.end(), fits) ? "  " : " ";
  std::string result = header.empty() ? "" : line_of(header, gap) + "\n";
  for (const auto& row : rows_) result += line_of(row, gap) + "\n";
  return result;
}

std::string folded(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t end =
        line.size() > line_width ? line.rfind(' ', line_width) : std::string::npos;
    result +=
        line.substr(0, end) + "\n" + (end == std::string::npos ? "" : wrapped(line.substr(end), 6));
  }
  return result;
}

std::string wrapped(const std::string& text, std::size_t indent) {
  const std::string words = printable(text);
  std::string result;
  std::string line(indent, ' ');
  for (std::size_t start = 0, end = 0;
       (start = words.find_first_not_of(' ', end)) != std::string::npos;) {
    const bool fresh = end == 0;
    end = words.find(' ', start);
    const std::string word = words.substr(start, end - start);
    if (!fresh && line.size() + 1 + word.size() > line_width) {
      result += line + "\n";
      line = std::string(indent + 2, ' ') + word;
    } else {
      line += (fresh ? "" : " ") + word;
    }
  }
  return result + line + "\n";
}

}  // namespace ridgeline
