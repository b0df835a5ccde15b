// The baselines written in directives. GCC cannot link OpenACC and OpenMP offloading into one
// program, so each is a shared library of its own.
#pragma once

#include "ridgeline/benchmarks/baselines/arguments.hpp"

namespace ridgeline::directives {

struct OpenAcc {
  static constexpr const char* name = "openacc";
  static constexpr const char* title = "OpenACC";

  static bool is_on_gpu();
  template <class T>
  static void multiply(const MatmulArguments<T>& p);
  template <class T>
  static void step(const DiffusionArguments<T>& p, const T* from, T* to);
};

struct OpenMpTarget {
  static constexpr const char* name = "openmp-target";
  static constexpr const char* title = "OpenMP target";

  static bool is_on_gpu();
  template <class T>
  static void multiply(const MatmulArguments<T>& p);
  template <class T>
  static void step(const DiffusionArguments<T>& p, const T* from, T* to);
};

}  // namespace ridgeline::directives
