#include "ridgeline/arrays/series_index.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <charconv>
#include <fstream>
#include <sstream>

#include "ridgeline/arrays/vtk.hpp"
#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view list_head = "# Snapshots by ridgeline diffuse: step, time, size@date\n";

fs::path hidden_beside(const fs::path& path, const char* ending) {
  return path.parent_path() / ("." + path.filename().string() + ending);
}

fs::path index_path(const OutputFile& output) {
  return output.format() == Format::vti ? fs::path(output.name()).replace_extension(".pvd")
                                        : hidden_beside(output.name(), ".series");
}

std::string prefix_of(const OutputFile& output) {
  const std::string stem = fs::path(output.name()).stem();
  return (output.format() == Format::vti ? name_for_xml(stem) : stem) + "_";
}

bool is_step(const std::string& text) {
  std::int64_t step = 0;
  return text.find_first_not_of("0123456789") == std::string::npos &&
         std::from_chars(text.data(), text.data() + text.size(), step).ec == std::errc();
}

/// Empty if there is no such file.
std::string stamp_of(const fs::path& path) {
  struct stat file {};
  if (lstat(path.c_str(), &file) != 0) return "";
  return fmt::format("{}@{}.{:09}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

}  // namespace

SeriesIndex::SeriesIndex(const OutputFile& output)
    : is_pvd_(output.format() == Format::vti),
      folder_(fs::path(output.name()).parent_path()),
      prefix_(prefix_of(output)),
      extension_(fs::path(output.name()).extension()),
      file_(index_path(output)),
      lock_(hidden_beside(file_.name(), ".lock"), "another solve is writing the snapshots of '" +
                                                      output.name() +
                                                      "'; wait for it, or choose another -o") {
  if (fs::exists(file_.name())) read();
}

void SeriesIndex::read() {
  std::stringstream content;
  if (file_.is_regular()) content << std::ifstream(file_.name()).rdbuf();
  for (std::string line; std::getline(content, line);) {
    if (const std::optional<Snapshot> snapshot = parse(line)) earlier_.push_back(*snapshot);
  }
  // Whatever else it held would be lost.
  if (content.str() != text_of(earlier_)) {
    throw UsageError(
        "'" + file_.name() +
        "' is not a series of snapshots as ridgeline wrote it; move it, or choose another -o");
  }
}

std::optional<Snapshot> SeriesIndex::parse(const std::string& line) const {
  Snapshot snapshot;
  if (is_pvd_) {
    const std::size_t start = line.rfind('_') + 1;
    snapshot.number = line.substr(start, line.find('.', start) - start);
    std::istringstream(line.substr(line.find('"') + 1)) >> snapshot.time;
  } else {
    std::istringstream(line) >> snapshot.number >> snapshot.time >> snapshot.stamp;
  }
  return is_step(snapshot.number) ? std::optional(snapshot) : std::nullopt;
}

fs::path SeriesIndex::path_of(const std::string& number) const {
  return folder_ / (prefix_ + number + extension_);
}

std::optional<std::string> SeriesIndex::number_in(const std::string& name) const {
  const std::size_t around = prefix_.size() + extension_.size();
  if (name.size() <= around) return std::nullopt;
  const std::string number = name.substr(prefix_.size(), name.size() - around);
  return is_step(number) && name == prefix_ + number + extension_ ? std::optional(number)
                                                                  : std::nullopt;
}

bool SeriesIndex::is_ours(const Snapshot& snapshot) const {
  const fs::path path = path_of(snapshot.number);
  return is_pvd_ ? fs::is_regular_file(path) && is_vti_at(path, snapshot.time)
                 : stamp_of(path) == snapshot.stamp;
}

Snapshot SeriesIndex::entry_for(const std::string& number, double time) const {
  return {number, time, stamp_of(path_of(number))};
}

void SeriesIndex::replace(const std::vector<Snapshot>& snapshots) const {
  file_.replace(text_of(snapshots));
}

void SeriesIndex::append(const Snapshot& snapshot) const {
  file_.replace_end(tail().size(), line_of(snapshot).append(tail()));
}

std::string_view SeriesIndex::head() const {
  return is_pvd_ ? pvd_head : list_head;
}

std::string_view SeriesIndex::tail() const {
  return is_pvd_ ? pvd_tail : "";
}

std::string SeriesIndex::line_of(const Snapshot& snapshot) const {
  return is_pvd_ ? pvd_entry(snapshot.time, path_of(snapshot.number).filename())
                 : fmt::format("{} {} {}\n", snapshot.number, snapshot.time, snapshot.stamp);
}

std::string SeriesIndex::text_of(const std::vector<Snapshot>& snapshots) const {
  std::string text(head());
  for (const Snapshot& snapshot : snapshots) text += line_of(snapshot);
  return text.append(tail());
}

}  // namespace ridgeline
