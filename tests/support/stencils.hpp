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
  /// If there are any, a Stepper takes these steps instead, by finish() where they are negative.
  /// After each call, the first cell of the last evolving argument is set to 0.5, through field().
  std::vector<Long> calls{};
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
std::vector<TestedStencil> stencils_on_small_teams();

/// Of the last run without `calls`.
inline Mapping last_stencil_mapping;

std::string default_device_key();

/// The results of the stencil `Expressions` for each of `values`.
template <class T>
Grids expressions_of(const std::vector<double>& values);

/// The stencil "mean" on an inner slice of a view of rank 3, whose type has only strides. Of the
/// walls it takes the low one of z and the high one of x.
Grids mean_of_slice(const StencilCall& call, bool is_left);

/// What advance() throws for stencils and views with one mistake each.
std::vector<std::string> stencil_rejections();

}  // namespace ridgeline::test
