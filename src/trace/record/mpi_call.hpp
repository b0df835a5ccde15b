// What the MPI interposer's wrappers share. Each wrapper records its call and passes it to PMPI.
#pragma once

#include <mpi.h>

#include "ridgeline/trace/record/recorder.hpp"

namespace ridgeline::trace {

/// An MPI call, from its construction to the end of its scope.
class Call {
 public:
  explicit Call(const char* name) : event_(begin(Kind::mpi, name)) {}
  ~Call() { finish(event_); }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// Marks a call that no rank leaves before all have entered it, which bounds their clocks.
  void joins_all_ranks() const {
    if (event_ != nullptr) event_->link = 1;
  }

 private:
  Event* event_;
};

}  // namespace ridgeline::trace
