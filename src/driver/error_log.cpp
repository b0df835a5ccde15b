#include "ridgeline/driver/error_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/typed.hpp"

namespace ridgeline {
namespace {

bool is_boilerplate(const std::string& line) {
  for (const char* start :
       {"Traceback functionality", "Backtrace", "terminate called after", "#"}) {
    if (line.rfind(start, 0) == 0) return true;
  }
  for (const char* part : {"[0x", "*** ", "more process", "MCA parameter"}) {
    if (line.find(part) != std::string::npos && line[0] != '*') return true;
  }
  return line.empty();
}

}  // namespace

void ErrorLog::add(const std::string& line) {
  const std::string text = excerpt(trimmed(line), 300);
  if (text.size() > 8 && text.find_first_not_of('-') == std::string::npos) {
    in_notice_ = !in_notice_;
  } else if (is_boilerplate(text)) {
    return;
  } else if (in_notice_) {
    if (notice_.size() < 200) notice_ += (notice_.empty() ? "" : " ") + text;
  } else if (text.rfind("what():", 0) == 0) {
    own_ = {trimmed(text.substr(text.find(':') + 1))};
  } else {
    if (own_.size() == 3) own_.erase(own_.begin());
    own_.push_back(text);
  }
}

std::string ErrorLog::cause(const std::string& otherwise) const {
  return !own_.empty()      ? fmt::format("{}", fmt::join(own_, "; "))
         : !notice_.empty() ? notice_
                            : otherwise;
}

std::string ErrorLog::after(const std::string& ending) const {
  return cause().empty() ? ending : ending + ": " + cause();
}

}  // namespace ridgeline
