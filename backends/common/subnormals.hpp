// A CPU takes a hundred cycles over a subnormal number, and the front of anything that spreads into
// a field of zeros is made of them. GPUs take no longer.
#pragma once

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// While it lives, the CPU thread that made it takes subnormal operands and results for zero.
class FlushSubnormals {
 public:
  RIDGELINE_INLINE FlushSubnormals() : added_(flushing & ~control()) {
    if (added_ != 0) set_control(control() | added_);
  }
  RIDGELINE_INLINE ~FlushSubnormals() {
    if (added_ != 0) set_control(control() & ~added_);
  }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

 private:
#if defined(__SSE2__) && !defined(RIDGELINE_DEVICE_PASS)
  using Word = std::uint32_t;
  static constexpr Word flushing = 0x8040;  // FTZ and DAZ
  RIDGELINE_INLINE static Word control() {
    Word word = 0;
    asm volatile("stmxcsr %0" : "=m"(word));
    return word;
  }
  RIDGELINE_INLINE static void set_control(Word word) {
    asm volatile("ldmxcsr %0" : : "m"(word) : "memory");
  }
#elif defined(__aarch64__) && !defined(RIDGELINE_DEVICE_PASS)
  using Word = std::uint64_t;
  static constexpr Word flushing = Word{1} << 24U;  // FZ
  RIDGELINE_INLINE static Word control() {
    Word word = 0;
    asm volatile("mrs %0, fpcr" : "=r"(word));
    return word;
  }
  RIDGELINE_INLINE static void set_control(Word word) {
    asm volatile("msr fpcr, %0" : : "r"(word) : "memory");
  }
#else
  using Word = unsigned;
  static constexpr Word flushing = 0;
  RIDGELINE_INLINE static Word control() {
    return 0;
  }
  RIDGELINE_INLINE static void set_control(Word /*word*/) {}
#endif

  Word added_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
