// Users' stencils of every form on the default space, behind plain types.
#pragma once

#include "ridgeline/core/box.hpp"
#include "ridgeline/tests/support/probe.hpp"

namespace ridgeline::test {

using Grids = std::vector<std::vector<double>>;

/// Extents and walls are in the order z, y, x. A stencil of two axes has z and x.
struct StencilCall {
  Triple extents;
  Walls walls;
  Long steps;
  Grids grids;  ///< One for each argument.
};

struct TestedStencil {
  std::string name;
  int axes, fields, arguments;
  double roundoff;
  std::vector<Choice> choices;
  Grids (*run)(const Choice&, const StencilCall&);
  Grids (*plain)(const StencilCall&);
};

const std::vector<TestedStencil>& tested_stencils();

/// Of the last run of "upwind".
inline Mapping last_stencil_mapping;

std::string default_device_key();

/// For each of `values`: x <= 0 ? 7 : x, x >= 0 ? x : 7, 1 / |x|, reciprocal(x), |-0.5| min(x, -x)
/// and max(x, sqrt(0.25)), as a stencil computes them.
template <class T>
Grids expressions_of(const std::vector<double>& values);

/// The stencil "mean" on an inner slice of a view of rank 3, whose type has only strides. Of the
/// walls it takes the low one of z and the high one of x.
Grids mean_of_slice(const StencilCall& call, bool is_left);

/// What advance() throws for stencils and views with one mistake each.
std::vector<std::string> stencil_rejections();

}  // namespace ridgeline::test
