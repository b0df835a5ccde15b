#include "ridgeline/cli/trace_folder.hpp"

#include <fstream>

#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/temporary_directory.hpp"
#include "ridgeline/driver/signals.hpp"
#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/trace/analyse/analysis.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t timeline_spans = 30'000, terminal_rows = 20;

std::string start_of(const fs::path& path, std::size_t bytes) {
  if (!fs::is_regular_file(path)) return "";
  std::string text(bytes, ' ');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), static_cast<std::streamsize>(bytes));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

}  // namespace

void require_own_files(const fs::path& directory) {
  // What each of them holds; the page is of a trace, and of no results.
  const std::vector<std::pair<const char*, std::vector<const char*>>> marks{
      {"summary.json", {R"({"trace_version":)"}},
      {"trace.json", {"{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":"}},
      {"report.html", {R"("summary":{"trace_version":)", R"("rows":[]}</script>)"}}};
  for (const auto& [name, own] : marks) {
    const fs::path path = directory / name;
    if (!fs::exists(path)) continue;
    const std::string text = start_of(path, own.size() > 1 ? 32 << 20 : 100);
    for (const char* mark : own) {
      if (text.find(mark) != std::string::npos) continue;
      throw UsageError(
          "'" + path.string() +
          "' is not from a trace, and would be replaced; move it, or choose another -o");
    }
  }
}

bool merge_trace(const fs::path& directory) {
  std::vector<trace::Recording> recordings = trace::read_recordings(directory);
  if (recordings.empty()) return false;
  require_own_files(directory);
  const std::vector<trace::Message> messages = trace::match_and_align(recordings);
  TraceSummary summary = trace::summarise(recordings, messages);
  trace::add_timeline(recordings, timeline_spans, summary);

  OutputFile(directory / "summary.json").replace(trace_summary_json(summary));
  OutputFile(directory / "report.html")
      .replace(render_html(ResultSet({}, {{short_name(directory), summary}})));
  catch_interruptions();
  const OutputFile chrome(directory / "trace.json");
  const TemporaryDirectory staging(chrome.directory());
  trace::write_chrome_trace(recordings, messages, staging.path() / "trace.json");
  chrome.adopt(staging.path() / "trace.json");
  if (interruption() != 0) throw interrupted();
  note("\nridgeline trace: " + render_trace(summary, terminal_rows), "\n");
  note("In " + directory.string() + ": report.html, trace.json for Perfetto, and summary.json");
  return true;
}

}  // namespace ridgeline
