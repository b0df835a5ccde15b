// The GPU instructions that C++ cannot spell. Each is callable from any Kokkos function, and is
// empty in the host pass, where it is never run.
#pragma once

#include <cstdint>

#include "ridgeline/backends/generic/pack.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

RIDGELINE_INLINE void barrier() {
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
}

RIDGELINE_INLINE void warp_barrier() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

/// Copies `Count` values from global to shared memory, or writes zeros if not `wanted`. From Ampere
/// on, the copy goes on in the background.
template <int Count, class T>
RIDGELINE_INLINE void copy_or_clear([[maybe_unused]] T* target, [[maybe_unused]] const T* source,
                                    [[maybe_unused]] bool wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  constexpr int bytes = Count * sizeof(T);
  const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(target));
  if constexpr (bytes == 16) {
    asm volatile(
        "{ .reg .pred skip; setp.eq.s32 skip, %2, 0;\n"
        "  cp.async.cg.shared.global.L2::128B [%0], [%1], 16, skip; }" ::"r"(address),
        "l"(source), "r"(static_cast<int>(wanted)));
  } else {
    asm volatile(
        "{ .reg .pred skip; setp.eq.s32 skip, %2, 0;\n"
        "  cp.async.ca.shared.global.L2::128B [%0], [%1], %3, skip; }" ::"r"(address),
        "l"(source), "r"(static_cast<int>(wanted)), "n"(bytes));
  }
#elif defined(__CUDA_ARCH__)
  using Pack = ArrayPack<T, Count>;
  (wanted ? Pack::load(source) : Pack::all(0)).store(target);
#endif
}

/// Closes a group of background copies.
RIDGELINE_INLINE void commit_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

/// Waits for all but the newest `Pending` groups.
template <int Pending>
RIDGELINE_INLINE void await_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

/// `value` as the previous or next lane holds it; the ends of a group of `Lanes` get their own.
template <int Lanes, class T>
RIDGELINE_INLINE T from_previous_lane(T value) {
#ifdef __CUDA_ARCH__
  value = __shfl_up_sync(~0U, value, 1, Lanes);
#endif
  return value;
}

template <int Lanes, class T>
RIDGELINE_INLINE T from_next_lane(T value) {
#ifdef __CUDA_ARCH__
  value = __shfl_down_sync(~0U, value, 1, Lanes);
#endif
  return value;
}

// Tensor-core products of a warp: sums (16x8) += tall (16x8) times flat (8x8). With g = lane / 4
// and t = lane % 4, a lane holds
//   tall: (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4)
//   flat: (t, g), (t + 4, g)
//   sums: (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1).

/// In FP64. Ampere has only the 8x8x4 form, which Hopper runs at half its rate.
RIDGELINE_INLINE void tensor_multiply_add([[maybe_unused]] double (&sums)[4],
                                          [[maybe_unused]] const double (&tall)[4],
                                          [[maybe_unused]] const double (&flat)[2]) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(tall[0]), "d"(tall[1]), "d"(tall[2]), "d"(tall[3]), "d"(flat[0]), "d"(flat[1]));
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  RIDGELINE_UNROLL
  for (int part = 0; part < 4; ++part) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(sums[part % 2 * 2]), "+d"(sums[part % 2 * 2 + 1])
        : "d"(tall[part]), "d"(flat[part / 2]));
  }
#endif
}

/// In TF32: the low 13 bits of each factor are ignored.
RIDGELINE_INLINE void tensor_multiply_add([[maybe_unused]] float (&sums)[4],
                                          [[maybe_unused]] const float (&tall)[4],
                                          [[maybe_unused]] const float (&flat)[2]) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(__float_as_uint(tall[0])), "r"(__float_as_uint(tall[1])), "r"(__float_as_uint(tall[2])),
        "r"(__float_as_uint(tall[3])), "r"(__float_as_uint(flat[0])),
        "r"(__float_as_uint(flat[1])));
#endif
}

/// In FP16, on 16 steps: each factor is a word of two halves.
RIDGELINE_INLINE void half_multiply_add([[maybe_unused]] float (&sums)[4],
                                        [[maybe_unused]] const float (&tall)[4],
                                        [[maybe_unused]] const float (&flat)[2]) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(__float_as_uint(tall[0])), "r"(__float_as_uint(tall[1])), "r"(__float_as_uint(tall[2])),
        "r"(__float_as_uint(tall[3])), "r"(__float_as_uint(flat[0])),
        "r"(__float_as_uint(flat[1])));
#endif
}

RIDGELINE_INLINE float nearest_half(float value) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .f16 half; cvt.rn.f16.f32 half, %0; cvt.f32.f16 %0, half; }" : "+f"(value));
#endif
  return value;
}

/// The word that holds the nearest halves of both.
RIDGELINE_INLINE float two_halves(float first, [[maybe_unused]] float second) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  unsigned word;
  asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(first), "f"(second));
  first = __uint_as_float(word);
#endif
  return first;
}

/// The nearest TF32 value. Two integer operations are cheaper than the conversion instruction.
RIDGELINE_INLINE float nearest_tf32(float value) {
#ifdef __CUDA_ARCH__
  value = __uint_as_float((__float_as_uint(value) + 0x1000U) & 0xffffe000U);
#endif
  return value;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
