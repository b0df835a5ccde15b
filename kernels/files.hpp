// Views in files: NumPy's .npy, VTK's .vti images, and .pvd series of them. Link ridgeline::files.
//
//   view(i, j, k) is NumPy's a[i, j, k], and VTK's point (x, y, z) = (k, j, i), whatever the
//   layout.
//
// Every call waits for all queued work, and is done when it returns. A view that is not dense in C
// order costs one copy in its own memory, and one that the host cannot reach a copy on the host.
#pragma once

#include "ridgeline/arrays/field_files.hpp"
#include "ridgeline/kernels/common/operands.hpp"

namespace ridgeline {
namespace detail {
inline namespace RIDGELINE_ISA {

template <class View>
constexpr bool is_file_view() {
  using T = typename View::non_const_value_type;
  constexpr bool has_rank = 1 <= static_cast<int>(View::rank) && static_cast<int>(View::rank) <= 3;
  constexpr bool has_type = std::is_same_v<T, float> || std::is_same_v<T, double>;
  static_assert(has_rank && has_type,
                "load and save take views of float or double, of rank 1 to 3");
  return has_rank && has_type;
}

template <class View>
FieldShape field_shape(const View& view) {
  const Lattice lattice = lattice_of(view);
  return {lattice.extents.begin(), lattice.extents.begin() + static_cast<int>(View::rank)};
}

inline bool is_c_order(const Lattice& lattice) {
  Index inner = 1;
  for (int axis = 2; axis >= 0; inner *= lattice.extents[axis--]) {
    if (lattice.extents[axis] > 1 && lattice.strides[axis] != inner) return false;
  }
  return true;
}

/// Copies between a strided array and a dense one in C order. It serves every rank and layout, and
/// compiles in a fraction of the time that Kokkos::deep_copy takes for one pair of layouts.
template <class T, bool Packs>
struct Repack {
  Repack(const T* source, T* target, const Lattice& strided)
      : from(source),
        to(target),
        rows(strided.extents[1]),
        columns(strided.extents[2]),
        strides{strided.strides[0], strided.strides[1], strided.strides[2]} {}

  KOKKOS_FUNCTION void operator()(Index dense) const {
    const Index row = dense / columns;
    const Index strided =
        row / rows * strides[0] + row % rows * strides[1] + dense % columns * strides[2];
    to[Packs ? dense : strided] = from[Packs ? strided : dense];
  }

  const T* from;
  T* to;
  Index rows, columns, strides[3];
};

/// A view's elements in C order on the host. Where that is how the view lies, they are its own.
template <class T, class Memory>
class HostCopy {
 public:
  template <class View>
  explicit HostCopy(const View& view)
      : strided_(const_cast<T*>(view.data())), lattice_(lattice_of(view)), size_(view.size()) {
    Kokkos::fence();
    if (!is_c_order(lattice_)) packed_ = decltype(packed_)(uninitialised(), size_);
    if (!host_reaches) mirror_ = decltype(mirror_)(uninitialised(), size_);
  }

  T* data() const { return host_reaches ? dense().data() : mirror_.data(); }

  void read_view() const {
    repack(Repack<T, true>(strided_, packed_.data(), lattice_));
    if constexpr (!host_reaches) Kokkos::deep_copy(mirror_, dense());
  }

  void write_view() const {
    if constexpr (!host_reaches) Kokkos::deep_copy(dense(), mirror_);
    repack(Repack<T, false>(packed_.data(), strided_, lattice_));
  }

 private:
  using Space = typename Memory::execution_space;
  static constexpr bool host_reaches =
      Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible;

  static auto uninitialised() {
    return Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("ridgeline::files::copy"));
  }

  Kokkos::View<T*, Memory> dense() const {
    return Kokkos::View<T*, Memory>(packed_.size() > 0 ? packed_.data() : strided_, size_);
  }

  template <class Functor>
  void repack(const Functor& functor) const {
    if (packed_.size() == 0) return;
    Kokkos::parallel_for("ridgeline::files::repack",
                         Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(0, size_), functor);
    Kokkos::fence();
  }

  T* strided_;
  Lattice lattice_;
  std::size_t size_;
  Kokkos::View<T*, Memory> packed_;
  Kokkos::View<T*, Kokkos::HostSpace> mirror_;
};

template <class View>
using HostCopyOf = HostCopy<typename View::non_const_value_type, typename View::memory_space>;

template <class View, class Write>
void write_from(const View& view, const Write& write) {
  if constexpr (is_file_view<View>()) {
    const HostCopyOf<View> copy(view);
    copy.read_view();
    write(HostField{copy.data(), precision_of<typename View::value_type>, field_shape(view)});
  }
}

template <class View>
void read_into(const FieldReader& file, const View& view) {
  static_assert(!std::is_const_v<typename View::value_type>, "load needs a writable view");
  if constexpr (is_file_view<View>()) {
    file.require_shape(field_shape(view));
    if (overlaps_itself(lattice_of(view)))
      throw std::invalid_argument("cannot load into a view whose elements overlap");
    const HostCopyOf<View> copy(view);
    file.read(copy.data());
    copy.write_view();
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// Writes a .vti image if `path` ends so, and otherwise a .npy array, which has no spacing. A file
/// of that name is replaced atomically.
template <class View>
void save(const std::string& path, const View& view, const Spacing& spacing = {}) {
  detail::write_from(
      view, [&](const detail::HostField& field) { detail::save_field(path, field, spacing); });
}

/// Reads a .npy array, or a .vti image that Ridgeline wrote, into a view of the same shape. Values
/// are converted to the view's type.
template <class View>
void load(const std::string& path, const View& view) {
  detail::read_into(detail::FieldReader(path, static_cast<int>(View::rank)), view);
}

/// The same into a new view, whose label is `path`: `load<Kokkos::View<float**>>("u.npy")`.
template <class View>
View load(const std::string& path) {
  constexpr int rank = static_cast<int>(View::rank);
  constexpr bool allocates = static_cast<int>(View::rank_dynamic) == rank &&
                             !View::memory_traits::is_unmanaged &&
                             !std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>;
  static_assert(allocates,
                "load allocates only managed LayoutLeft or LayoutRight views without fixed "
                "extents; pass it a view");
  if constexpr (allocates && detail::is_file_view<View>()) {
    const detail::FieldReader file(path, rank);
    const detail::FieldShape& shape = file.shape();
    using Writable = typename View::non_const_type;
    const auto label = Kokkos::view_alloc(Kokkos::WithoutInitializing, path);
    Writable view;
    if constexpr (rank == 1) view = Writable(label, shape[0]);
    if constexpr (rank == 2) view = Writable(label, shape[0], shape[1]);
    if constexpr (rank == 3) view = Writable(label, shape[0], shape[1], shape[2]);
    detail::read_into(file, view);
    return view;
  } else {
    return {};
  }
}

/// The images NAME_000000.vti, NAME_000100.vti, ... and their index NAME.pvd, which ParaView opens.
class Series {
 public:
  /// Opens a new or earlier series, and keeps other writers out for as long as it lives.
  explicit Series(const std::string& path, Spacing spacing = {})
      : writer_(path, std::move(spacing)) {}

  /// Adds a snapshot. Those that the series had from `step` on are removed, and no other file.
  template <class View>
  void save(const View& view, Index step, double time) {
    detail::write_from(view,
                       [&](const detail::HostField& field) { writer_.save(field, step, time); });
  }

  /// Reads the last snapshot, or that of one step.
  template <class View>
  SavedStep load(const View& view) const {
    return load_saved(writer_.last(), view);
  }
  template <class View>
  SavedStep load(const View& view, Index step) const {
    return load_saved(writer_.at(step), view);
  }

  std::vector<SavedStep> saved() const { return writer_.saved(); }

 private:
  template <class View>
  static SavedStep load_saved(SavedStep saved, const View& view) {
    ridgeline::load(saved.path, view);
    return saved;
  }

  detail::SeriesWriter writer_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
