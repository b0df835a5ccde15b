// The views (step, point) that hold the values of sources, and the traces of receivers.
#pragma once

#include <memory>

#include "ridgeline/backends/common/strided.hpp"
#include "ridgeline/kernels/stencil/checks.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Space, class T, class Series>
constexpr bool is_series() {
  constexpr bool fits =
      static_cast<int>(Series::rank) == 2 &&
      std::is_same_v<typename Series::non_const_value_type, T> &&
      Kokkos::SpaceAccessibility<Space, typename Series::memory_space>::accessible;
  static_assert(fits,
                "sources and receivers take a view (step, point) of the fields' type, in memory "
                "that the space can reach");
  return fits;
}

/// Throws unless it has a column for each point.
template <class T, class Series>
StridedMatrix<T> table_of(const Series& series, std::size_t points, bool are_sources) {
  if (series.extent(1) != points) {
    reject_stencil("the table has " + std::to_string(series.extent(1)) + " columns for " +
                   std::to_string(points) + (are_sources ? " sources" : " receivers") +
                   "; it needs one for each");
  }
  return {const_cast<T*>(series.data()), static_cast<Index>(series.extent(0)),
          static_cast<Index>(points), static_cast<Index>(series.stride(0)),
          static_cast<Index>(series.stride(1))};
}

/// Keeps them alive for a stepper.
class KeptSeries {
 public:
  template <class Series>
  void keep(const Series& series) {
    all_.push_back(std::make_shared<Series>(series));
    rows_ = lesser(rows_, static_cast<Index>(series.extent(0)));
  }

  void check_rows(Index needed) const {
    if (needed > rows_) refuse(needed);
  }

 private:
  RIDGELINE_COLD void refuse(Index needed) const {
    reject_stencil("the table of a source or receiver is too short: it has " +
                   std::to_string(rows_) + " rows, and these steps need " + std::to_string(needed));
  }

  std::vector<std::shared_ptr<void>> all_;
  Index rows_ = INT64_MAX;  // of the shortest
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
