#include "ridgeline/trace/analyse/recording.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <tuple>

#include "ridgeline/core/error.hpp"

namespace ridgeline::trace {
namespace {

namespace fs = std::filesystem;

/// CUDA names a kernel by its symbol, and Kokkos an unlabelled one by its functor's type.
std::string demangled(const std::string& name) {
  // A short label could pass for a built-in type: "i" would become "int".
  const bool is_mangled =
      name.size() > 4 &&
      (name.rfind("_Z", 0) == 0 || std::string("NZ123456789").find(name[0]) != std::string::npos);
  if (!is_mangled) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

}  // namespace

Recording::Recording(fs::path file) : file_(std::move(file)) {
  std::ifstream(file_, std::ios::binary).read(reinterpret_cast<char*>(&header_), sizeof header_);
  if (header_.magic != events_magic || header_.events < 0 || header_.rank < 0) {
    throw UsageError("cannot read '" + file_.string() + "': it holds no events of this version");
  }
  // A copy that was cut short.
  const auto held = static_cast<std::int64_t>((file_size(file_) - sizeof header_) / sizeof(Event));
  header_.dropped += std::max<std::int64_t>(0, header_.events - held);
  header_.events = std::min(header_.events, held);

  std::ifstream names(fs::path(file_).replace_extension(".names"), std::ios::binary);
  for (std::string name; std::getline(names, name, '\0');) names_.push_back(demangled(name));
  link_launches();
}

const std::string& Recording::name(std::uint32_t position) const {
  static const std::string unnamed = "(unnamed)";
  return position > 0 && position < names_.size() ? names_[position] : unnamed;
}

void Recording::read(const std::function<void(Event&, std::int64_t)>& visit) const {
  std::ifstream file(file_, std::ios::binary);
  file.seekg(sizeof(Header));
  Event event;
  for (std::int64_t position = 0;
       position < header_.events && file.read(reinterpret_cast<char*>(&event), sizeof event);
       ++position) {
    if (event.kind < Kind::count && event.start > 0) visit(event, position);
  }
}

void Recording::link_launches() {
  std::vector<std::uint32_t> links;
  last_ = std::max(header_.start, died() ? header_.heartbeat : header_.end);
  read([&](const Event& event, std::int64_t /*position*/) {
    last_ = std::max({last_, event.start, event.end});
    has_gpu_records_ = has_gpu_records_ || event.kind == Kind::api;
    if (event.kind == Kind::gpu_kernel) links.push_back(event.link);
  });
  if (links.empty()) return;
  std::sort(links.begin(), links.end());

  is_launch_.resize(header_.events);
  struct Launch {
    std::int64_t start, end, position;
    std::uint32_t name;
  };
  std::map<std::uint32_t, std::vector<Launch>> launches;  // of each thread, in order
  read([&](const Event& event, std::int64_t position) {
    if (event.kind != Kind::kernel) return;
    // One whose record was lost with the program would otherwise pass for a kernel of no length.
    is_launch_[position] = name(event.detail) == "Cuda";
    launches[event.thread].push_back({event.start, event.end, position, event.name});
  });
  read([&](const Event& call, std::int64_t /*position*/) {
    if (call.kind != Kind::api || !std::binary_search(links.begin(), links.end(), call.link))
      return;
    const std::vector<Launch>& list = launches[call.thread];
    const auto after = std::partition_point(
        list.begin(), list.end(), [&](const Launch& launch) { return launch.start <= call.start; });
    if (after == list.begin() || (after[-1].end != 0 && after[-1].end < call.start)) return;
    is_launch_[after[-1].position] = true;
    labels_.emplace_back(call.link, after[-1].name);
  });
  std::sort(labels_.begin(), labels_.end());
}

void Recording::each(const std::function<void(const Event&)>& visit) const {
  read([&](Event& event, std::int64_t position) {
    event.unfinished = event.end == 0 ? 1 : 0;
    event.end = std::max(event.start, event.end == 0 ? last_ : event.end) + shift;
    event.start += shift;
    if (!is_launch_.empty() && is_launch_[position]) event.kind = Kind::region;
    if (event.kind == Kind::gpu_kernel) {
      const auto label =
          std::lower_bound(labels_.begin(), labels_.end(), std::pair(event.link, 0U));
      if (label != labels_.end() && label->first == event.link) event.name = label->second;
    }
    visit(event);
  });
}

std::vector<fs::path> event_files(const fs::path& directory) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, absent)) {
    if (entry.path().extension() != ".events" || !entry.is_regular_file(absent)) continue;
    // Not a user's file of that name, nor that of a process which was killed as it made it.
    std::uint64_t magic = 0;
    std::ifstream(entry.path(), std::ios::binary)
        .read(reinterpret_cast<char*>(&magic), sizeof magic);
    if (magic << 16U == events_magic << 16U) files.push_back(entry.path());
  }
  return files;
}

std::vector<Recording> read_recordings(const fs::path& directory) {
  std::vector<Recording> recordings;
  std::map<std::uint64_t, std::int64_t> epochs;
  for (const fs::path& file : event_files(directory)) {
    Recording& recording = recordings.emplace_back(file);
    const Header& header = recording.header();
    recording.shift = epochs.try_emplace(header.clock, header.epoch).first->second;
  }
  std::sort(recordings.begin(), recordings.end(), [](const Recording& a, const Recording& b) {
    return std::pair(a.header().rank, a.first()) < std::pair(b.header().rank, b.first());
  });
  return recordings;
}

}  // namespace ridgeline::trace
