#pragma once

#include <cstddef>
#include <cstdint>

#include "ridgeline/backends/common/portability.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ridgeline {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// Asks that the whole huge pages within a range, where not yet touched, be backed as such. Besides
/// sparing the TLB, they are contiguous in memory, and so fill a cache's sets evenly.
RIDGELINE_INLINE void prefer_huge_pages([[maybe_unused]] void* start,
                                        [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE) && !defined(__CUDA_ARCH__)
  const std::size_t skip = -reinterpret_cast<std::uintptr_t>(start) % huge_page_bytes;
  if (bytes < skip + huge_page_bytes) return;
  thread_local const void* advised_start = nullptr;
  thread_local std::size_t advised_bytes = 0;
  if (start == advised_start && bytes <= advised_bytes) return;
  advised_start = start;
  advised_bytes = bytes;
  madvise(static_cast<char*>(start) + skip, (bytes - skip) / huge_page_bytes * huge_page_bytes,
          MADV_HUGEPAGE);
#endif
}

}  // namespace ridgeline
