// The ways to hold a row's data on a GPU.
#pragma once

#include <array>
#include <cstddef>

namespace ridgeline {

enum class Memory {
  resident,
  once_pageable,
  once_pinned,
  step_pageable,
  step_pinned,
  managed,
  managed_prefetch
};

inline constexpr std::array memory_names{"resident",        "once-pageable", "once-pinned",
                                         "step-pageable",   "step-pinned",   "managed",
                                         "managed-prefetch"};

inline const char* to_text(Memory mode) {
  return memory_names.at(static_cast<std::size_t>(mode));
}

inline bool is_pinned(Memory mode) {
  return mode == Memory::once_pinned || mode == Memory::step_pinned;
}
inline bool copies_every_step(Memory mode) {
  return mode == Memory::step_pageable || mode == Memory::step_pinned;
}
inline bool is_managed(Memory mode) {
  return mode >= Memory::managed;
}

}  // namespace ridgeline
