// A product of the user's arrays.
#pragma once

#include "ridgeline/workers/serve.hpp"
#include "ridgeline/workers/tasks/engine.hpp"

namespace ridgeline {

/// Loads the operands, multiplies them, and writes the result.
template <class T>
void run_matmul(const Solving& solving, Engine<T>& engine);

}  // namespace ridgeline
