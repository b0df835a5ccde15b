#pragma once

#include <string>

namespace ridgeline {

/// Whose peak rate bounds the arithmetic: ordinary multiply-adds, or tensor cores.
enum class Units { vector, tensor };

/// How a call was mapped to the hardware. The plain loops leave it empty.
struct Mapping {
  std::string shape;       ///< The compiled tile shape.
  std::string primitives;  ///< What its inner loop runs on, such as "FP64 tensor cores".
  int slices = 1;          ///< How many parts a matrix product's sum over k was cut into.
  int fused_steps = 1;     ///< How many time steps one pass over memory takes.
  Units units = Units::vector;
};

}  // namespace ridgeline
