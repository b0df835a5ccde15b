// Older results files, and those with only the required fields, say some things only by a name or
// in a sentence. This is the one place that reads those; all other code goes by the types.
#pragma once

#include "ridgeline/core/json.hpp"

namespace ridgeline {

/// Each fills in the typed fields that `json`, from which it was read, lacks.
void upgrade(const Json& json, Context& context);
void upgrade(const Json& json, Record& row);

/// The order of the axes of a row that does not list them; empty if its size is as good as any.
std::vector<std::string> implied_axes(const Record& row);

}  // namespace ridgeline
