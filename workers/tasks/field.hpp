// A diffusion solve, on the part of the field that one process holds.
#pragma once

#include <functional>

#include "ridgeline/arrays/array_file.hpp"
#include "ridgeline/backends/common/device.hpp"
#include "ridgeline/core/box.hpp"
#include "ridgeline/core/task.hpp"

namespace ridgeline {

template <class T>
class Field {
 public:
  virtual ~Field() = default;
  /// This process's cells, on the host: for writing before upload(), or reading after download().
  virtual Region<T> host() = 0;
  virtual void upload() = 0;
  virtual void download() = 0;
  virtual void advance(std::int64_t steps, double dt) = 0;
  /// Writes the whole field as of download(), together with the other processes.
  virtual void write(const std::string& path, const Frame& frame) = 0;
  /// Over all processes, each of which it waits for.
  virtual double sum(double own) { return own; }
};

/// Loads the field, takes the task's steps, and writes its snapshots and its result.
template <class T>
void run_diffusion(const Task& task, Field<T>& field, Device& device, BackendKind kind,
                   const std::function<void(const Progress&)>& report);

}  // namespace ridgeline
