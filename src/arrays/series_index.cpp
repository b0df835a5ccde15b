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

std::string prefix_of(const fs::path& output, bool is_pvd) {
  return (is_pvd ? name_for_xml(output.stem()) : output.stem().string()) + "_";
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

SeriesFormat::SeriesFormat(const fs::path& output, Format format)
    : is_pvd_(format == Format::vti),
      index_path_(is_pvd_ ? fs::path(output).replace_extension(".pvd")
                          : hidden_beside(output, ".series")),
      prefix_(prefix_of(output, is_pvd_)),
      extension_(output.extension() == ".pvd" ? ".vti" : output.extension()) {}

std::optional<std::vector<Snapshot>> SeriesFormat::read() const {
  std::stringstream content;
  if (fs::is_regular_file(index_path_)) content << std::ifstream(index_path_).rdbuf();
  std::vector<Snapshot> snapshots;
  for (std::string line; std::getline(content, line);) {
    if (const std::optional<Snapshot> snapshot = parse(line)) snapshots.push_back(*snapshot);
  }
  return content.str() == text_of(snapshots) ? std::optional(snapshots) : std::nullopt;
}

std::optional<Snapshot> SeriesFormat::parse(const std::string& line) const {
  Snapshot snapshot;
  std::istringstream values(is_pvd_ ? line.substr(line.find('"') + 1) : line);
  values.imbue(std::locale::classic());
  if (is_pvd_) {
    const std::size_t start = line.rfind('_') + 1;
    snapshot.number = line.substr(start, line.find('.', start) - start);
    values >> snapshot.time;
  } else {
    values >> snapshot.number >> snapshot.time >> snapshot.stamp;
  }
  return is_step(snapshot.number) ? std::optional(snapshot) : std::nullopt;
}

fs::path SeriesFormat::path_of(const std::string& number) const {
  return index_path_.parent_path() / (prefix_ + number + extension_);
}

std::optional<std::string> SeriesFormat::number_in(const std::string& name) const {
  const std::size_t around = prefix_.size() + extension_.size();
  if (name.size() <= around) return std::nullopt;
  const std::string number = name.substr(prefix_.size(), name.size() - around);
  return is_step(number) && name == prefix_ + number + extension_ ? std::optional(number)
                                                                  : std::nullopt;
}

bool SeriesFormat::is_ours(const Snapshot& snapshot) const {
  const fs::path path = path_of(snapshot.number);
  return is_pvd_ ? fs::is_regular_file(path) && is_vti_at(path, snapshot.time)
                 : stamp_of(path) == snapshot.stamp;
}

std::string_view SeriesFormat::head() const {
  return is_pvd_ ? pvd_head : list_head;
}

std::string_view SeriesFormat::tail() const {
  return is_pvd_ ? pvd_tail : "";
}

std::string SeriesFormat::line_of(const Snapshot& snapshot) const {
  return is_pvd_ ? pvd_entry(snapshot.time, path_of(snapshot.number).filename())
                 : fmt::format("{} {} {}\n", snapshot.number, snapshot.time, snapshot.stamp);
}

std::string SeriesFormat::text_of(const std::vector<Snapshot>& snapshots) const {
  std::string text(head());
  for (const Snapshot& snapshot : snapshots) text += line_of(snapshot);
  return text.append(tail());
}

SeriesIndex::SeriesIndex(const std::string& output, Format format, std::string argument)
    : SeriesFormat(output, format),
      argument_(std::move(argument)),
      file_(index_path()),
      lock_(hidden_beside(index_path(), ".lock"),
            fmt::format(
                "another solve is writing the snapshots of '{}'; wait for it, or choose another {}",
                output, argument_)) {
  if (!fs::exists(index_path())) return;
  const auto listed = file_.is_regular() ? read() : std::nullopt;
  // Whatever else it held would be lost.
  if (!listed) {
    throw UsageError(fmt::format(
        "'{}' is not a series of snapshots as ridgeline wrote it; move it, or choose another {}",
        file_.name(), argument_));
  }
  earlier_ = *listed;
}

void SeriesIndex::refuse_to_replace(const fs::path& path) const {
  throw UsageError(
      fmt::format("a snapshot would replace '{}', which is not on record as one, or has changed "
                  "since; move or delete it, or choose another {}",
                  path.string(), argument_));
}

Snapshot SeriesIndex::move_in(const std::string& file, const std::string& number,
                              double time) const {
  const fs::path path = path_of(number);
  if (fs::exists(fs::symlink_status(path))) refuse_to_replace(path);
  OutputFile(path).adopt(file);
  return {number, time, stamp_of(path)};
}

void SeriesIndex::replace(const std::vector<Snapshot>& snapshots) const {
  file_.replace(text_of(snapshots));
}

void SeriesIndex::append(const Snapshot& snapshot) const {
  file_.replace_end(tail().size(), line_of(snapshot).append(tail()));
}

}  // namespace ridgeline
