// Records events from inside a traced program. Nothing here throws, exits or writes to stdout.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ridgeline/trace/record/events.hpp"

namespace ridgeline::trace {

std::int64_t now();

/// The position of a text in this process's names; 0 is the empty text.
std::uint32_t name_of(std::string_view text);

/// Returns where the event lies, or null if it was dropped. A `thread` of 0 on the host means the
/// calling one.
Event* record(Event event);

/// Starts an event, which finish() ends.
Event* begin(Kind kind, std::string_view name, std::int64_t bytes = 0);
void finish(Event* event);

/// How often the calling thread has recorded or finished an event.
std::uint64_t thread_activity();

void edit_header(const std::function<void(Header&)>& edit);

/// A line on stderr, with all but printable ASCII escaped.
void warn(std::string_view text);

/// The path of another of the tracer's libraries, which lie beside this one.
std::string sibling_library(const char* name);

}  // namespace ridgeline::trace
