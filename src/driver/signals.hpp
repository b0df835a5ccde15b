// The command ends in its own time, so that it can save what it has and leave no litter.
#pragma once

#include "ridgeline/core/error.hpp"

namespace ridgeline {

/// For the start of the command. A closed pipe or a file too large then fails the write and does
/// not end the command, and no file that it opens can take the place of a closed stdout or stderr.
void secure_streams();

/// From now on, signals that would end the command are only noted.
void catch_interruptions();
/// The signal that arrived, or 0.
int interruption();
/// The error that ends the command with the status that shells give to that signal.
Error interrupted();

}  // namespace ridgeline
