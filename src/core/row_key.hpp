// What tells one row from another.
#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "ridgeline/core/machine.hpp"
#include "ridgeline/core/memory_mode.hpp"
#include "ridgeline/core/precision.hpp"
#include "ridgeline/core/problem.hpp"

namespace ridgeline {

/// A row as a worker is asked for it.
struct Job {
  std::string kernel, variant;
  Precision precision = Precision::f32;
  std::optional<std::string> shape;  ///< Empty lets the variant pick.
  Problem size;
  Memory memory = Memory::resident;
  int ranks = 1;

  /// Whether they can run on the same operands.
  bool is_same_problem(const Job& other) const {
    return kernel == other.kernel && precision == other.precision && size == other.size;
  }
};

/// A job, and where it runs.
struct RowKey : Job {
  std::string backend;
  BackendKind backend_kind = BackendKind::threaded;
  std::optional<int> threads;  ///< Empty on a GPU.
  bool cold = false;

  bool is_gpu() const { return backend_kind == BackendKind::gpu; }
  bool is_serial() const { return backend_kind == BackendKind::serial; }
  /// Whether its data stay in one process's memory, as those of the ceilings do.
  bool is_local() const { return memory == Memory::resident && ranks == 1; }

  /// The key that is shared by rows which differ only in these members.
  template <class... Members>
  RowKey but_for(Members... members) const {
    RowKey key = *this;
    ((key.*members = RowKey().*members), ...);
    return key;
  }
  /// Its identity from run to run, in which the kernel may pick other tile shapes.
  RowKey key() const { return but_for(&Job::shape); }

  /// "openmp:4", or the back end alone where threads are no choice.
  std::string place() const;
  /// How its data are held, such as ", 4 ranks" or ", once-pinned"; empty if it is local.
  std::string holding() const;
  /// All that sets it apart from a plain run: that, and ", cold caches".
  std::string conditions() const;
  /// "matmul tuned openmp:4 f32 512x512x512", and its conditions.
  std::string label() const;

  bool operator<(const RowKey& other) const { return members() < other.members(); }
  bool operator==(const RowKey& other) const { return members() == other.members(); }

 private:
  using Members =
      std::tuple<const std::string&, const std::string&, const std::string&, std::optional<int>,
                 Precision, const decltype(Problem::extents)&, const std::string&, std::int64_t,
                 int, Memory, bool, const std::optional<std::string>&>;
  Members members() const {
    return {kernel,    variant,      backend,     is_serial() ? std::nullopt : threads,
            precision, size.extents, size.layout, size.batch,
            ranks,     memory,       cold,        shape};
  }
};

}  // namespace ridgeline
