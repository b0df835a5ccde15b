// Stops a worker, with a reason, on a CPU that lacks what it was compiled for. This file gets the
// worker's flags, so that it knows them, but its one function uses none of them and runs first.
#if defined(__x86_64__)
#include <unistd.h>

#include <cstdio>

namespace {

#define RIDGELINE_REQUIRE(feature) \
  if (!__builtin_cpu_supports(feature)) missing = (feature)

__attribute__((constructor(101), target("arch=x86-64"))) void require_instruction_set() {
  __builtin_cpu_init();
  const char* missing = nullptr;
#ifdef __AVX512VNNI__
  RIDGELINE_REQUIRE("avx512vnni");
#endif
#ifdef __AVX512VBMI2__
  RIDGELINE_REQUIRE("avx512vbmi2");
#endif
#ifdef __AVX512VBMI__
  RIDGELINE_REQUIRE("avx512vbmi");
#endif
#ifdef __AVX512VL__
  RIDGELINE_REQUIRE("avx512vl");
#endif
#ifdef __AVX512F__
  RIDGELINE_REQUIRE("avx512f");
#endif
#ifdef __XOP__
  RIDGELINE_REQUIRE("xop");
#endif
#ifdef __BMI2__
  RIDGELINE_REQUIRE("bmi2");
#endif
#ifdef __FMA__
  RIDGELINE_REQUIRE("fma");
#endif
#ifdef __AVX2__
  RIDGELINE_REQUIRE("avx2");
#endif
#ifdef __AVX__
  RIDGELINE_REQUIRE("avx");
#endif
#ifdef __SSE4_2__
  RIDGELINE_REQUIRE("sse4.2");
#endif
  if (missing == nullptr) return;
  std::fputs("this worker was built for a CPU with ", stderr);
  std::fputs(missing, stderr);
  std::fputs(", which this one lacks; rebuild here, or with RIDGELINE_CPU_ARCH=x86-64-v2\n",
             stderr);
  _exit(4);
}

}  // namespace
#endif
