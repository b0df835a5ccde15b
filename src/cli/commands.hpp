// The subcommands, each of which declares its own options.
#pragma once

#include "ridgeline/cli/options.hpp"

namespace ridgeline {

void add_run(const Command& parent, const std::vector<std::string>& arguments);
void add_tune(const Command& parent);
void add_report(const Command& parent);
void add_compare(const Command& parent);
void add_matmul(const Command& parent);
void add_diffuse(const Command& parent);
void add_trace(const Command& parent);
void add_list(const Command& parent);
void add_devices(const Command& parent);

}  // namespace ridgeline
