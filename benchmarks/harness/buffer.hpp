#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <limits>
#include <string>

namespace ridgeline {

template <class T>
struct Fill {
  T* data;
  T value;
  KOKKOS_FUNCTION void operator()(std::int64_t index) const { data[index] = value; }
};

/// Fills an array with NaN, in parallel.
template <class Space, class T>
void poison(const Space& space, T* data, std::int64_t count) {
  Kokkos::parallel_for("ridgeline::poison",
                       Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>(space, 0, count),
                       Fill<T>{data, std::numeric_limits<T>::quiet_NaN()});
}

/// An array in a back end's memory, and the host's way to it. It starts untouched, so that on a CPU
/// its pages go to the threads that first write them.
template <class Space, class T>
class Buffer {
 public:
  using View = Kokkos::View<T*, typename Space::memory_space>;

  Buffer(const std::string& label, std::int64_t count)
      : view_(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
              static_cast<std::size_t>(count)) {}

  const View& view() const { return view_; }
  T* data() const { return view_.data(); }

  /// Memory that the host can write for upload(). On a CPU it is the array itself.
  T* host() {
    if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace,
                                             typename Space::memory_space>::accessible) {
      return view_.data();
    } else {
      if (mirror_.size() != view_.size()) {
        mirror_ =
            Mirror(Kokkos::view_alloc(Kokkos::WithoutInitializing, view_.label()), view_.size());
      }
      return mirror_.data();
    }
  }

  void upload() {
    if (host() != data()) Kokkos::deep_copy(view_, mirror_);
  }

  const T* download() {
    if (host() != data()) Kokkos::deep_copy(mirror_, view_);
    return host();
  }

  void poison() { ridgeline::poison(Space(), data(), static_cast<std::int64_t>(view_.size())); }

 private:
  using Mirror = Kokkos::View<T*, Kokkos::HostSpace>;
  View view_;
  Mirror mirror_;
};

}  // namespace ridgeline
