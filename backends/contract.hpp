// What the kernels ask of a back end, member by member. GenericTraits<Space> has every one of them,
// so a back end derives from it and replaces those that its processor can do better.
// docs/porting.md walks through a port.
//
// clang-format off
// A BACK END, Traits<Space>
//
//   Space                    the Kokkos execution space
//   name                     for rows and errors
//   processors(space)        how many cores or multiprocessors share the work
//   resident_teams(space, threads, bytes)
//                            how many such teams, with that much scratch, a processor holds at once
//   device_key(space)        what `ridgeline tune` saves its winners under
//   Pack<T>                  the pack of loops that go straight through memory
//   ProductShapes<T>         a ShapeList of product shapes; a cost model picks among them
//   SplitProductShapes       the same for tf32x3; may be empty
//   HalfProductShapes        the same for f16x3; may be empty
//   PlaneShapes<T, Form>     a ShapeList of plane shapes, to fuse the steps of a stencil of that
//                            Form (kernels/stencil/rule.hpp) on three axes; may be empty
//   LineShapes<T, Form>      the same on fewer axes, with tiles one row high
//   SingleStepShapes<T, Form>
//                            the same with one level; if empty, a plain loop takes single steps
//   SchemeShape<T, Form>     one TeamPlanes or CpuSchemePlanes, for the stages of a scheme of that
//                            SchemeForm (kernels/stencil/scheme/reads.hpp). Its `levels` count stages
//   launch_teams<Shape>(label, space, teams, bytes, kernel)
//                            calls kernel(team) on Shape::threads threads for each team, whose handle
//                            has league_rank() and team_rank(), and gives each `bytes` of scratch
//   scratch<T>(team, count)  the team's scratch, aligned for any pack; called once a team
//   barrier(team)            waits for the team's threads, and shows them each other's scratch
//   ItemBounds               the Kokkos::LaunchBounds of light loops
//   strip_threads, strip_lanes, strip_columns
//                            the plain loops' team size, vector length, and columns a lane
//   launch_multiply_adds, launch_cell_copies
//                            a launch's fixed cost, in one processor's work of either kind
//   partial_sum_cost         writing one partial sum and reading it back, in multiply-adds
//   saturating_threads       threads that a processor needs before it runs at its full rate
//   resident_threads         threads that it holds at once
//   streaming_bytes          outputs larger than this are stored past the caches
//
// and for the benchmarks' ceilings alone
//
//   multiply_add_chains      independent packs that keep the arithmetic units busy
//   library_copy(space, target, source, bytes)
//                            the system's own copy
//   repeats_in_place(space, bytes)
//                            whether each iteration should repeat its own part of a loop
//
// A PACK is `width` consecutive values of `Scalar`, with + - * /, scalar * a, [lane] and set(lane, x)
//
//   needs_alignment          if so it starts at multiples of its size, and `Single` has one lane
//   primitives()             its name in results
//   all(x), load(p), store(p)
//   load_first(p, n), store_first(p, n)
//                            touch only n values; the other lanes load as zero
//   read(p), read_one(p)     load a pack, or one value into every lane, that this launch never writes
//   stream(p)                stores past the caches, to an aligned p; finish_streaming() must follow
//   prefetch(p), prefetch_near(p)
//                            hints for the second and the first cache
//   add_product(a, b)        adds a * b, lane by lane
//   total()                  the sum of the lanes
//   transpose(square)        of `width` packs, in place
//   window(low, high, first) the lanes of two packs, end to end, from `first` on; only if `has_window`
//                            says that this beats a load
//   where_less(a, b, x, y)   x in the lanes where a < b, and y in the others
//   where_at_most(a, b, x, y)
//                            the same for a <= b
//   magnitude()              |a|
//   map(f), map(f, b)        f of each lane, or of it and b's; common/math.hpp has the types of f
//   reciprocal()             1 / a to within two roundings, for zero and infinity too
//
// A SHAPE of any kind has Scalar, Pack, name(), primitives(), `threads` a team, and
// `teams_per_processor` whose registers fit at once, with at most 1024 threads in all. The generic
// back end has templates for every kind.
//
// A DIRECT PRODUCT SHAPE (DirectProduct) reads its operands where they lie
//
//   tile_rows, tile_packs    the largest tile in a thread's registers
//   side                     it takes products whose shorter side is about this or less
//
// A STAGED PRODUCT SHAPE (CpuProduct, TeamProduct)
//
//   sums, units              see Sums below, and Units
//   block_rows, block_columns, tile_rows, tile_columns
//                            the largest block of C that a team takes, and the tile in its registers
//   depth, stages            steps of k in a panel, and panels in scratch at once
//   stages_any_layout        whether its Stager is fast for any strides, and not only along rows
//   left_size(rows), right_size(columns)
//                            values of scratch for one panel of A and of B
//   multiply_cost, staging_cost
//                            a multiply-add and a copied value, in the fastest multiply-adds
//   Stager<Packed>(a, b, thread)
//                            copy(left, right, steps) starts on the next panel, with zeros past the
//                            edges; await<N>() ends all but the newest N such copies
//   Tile(thread, row, column)
//                            multiply_add(left, right) for each panel, then finish(); then
//                            for_each(visit) calls visit(row, column, pack) on its sums
//
// A PLANE SHAPE (CpuPlanes, TeamPlanes)
//
//   levels                   the most steps that one pass fuses; a stencil's footprints may allow fewer
//   is_flat                  whether its tiles are one row high
//   fixed_patch              whether each thread keeps a patch of the tile in registers
//   traffic_cost, update_cost
//                            moving a cell through a pass and updating it once, in copies
//
// without a fixed patch
//
//   Layout                   a base that places rows in scratch. Shapes that share it share their kernel
//   budget_rows              how many such rows stay in cache
//
// and with one
//
//   lanes, bands             the team's threads along x and y
//   columns, rows            a patch's cells; `tile_width` and `tile_height` are the team's
//   registers                of a thread
//   store_granule            tiles store from multiples of this on
//   prefetch_planes          how many planes early it hints
//   Sides(scratch, thread)   how patches meet. It takes `staging_size` values of scratch, and `area_size`
//                            for each plane that is shown. If it `shuffles`, x needs no area
//     show(area, bands_away, y, cells)
//                            publishes row y as that of the patch so many bands down
//     fetch(area, y, cells), beside(area, y, x, cells)
//                            after a barrier: a row outside the patch, and a cell outside the row `cells`
//     store_anywhere(target, cells, first, count)
//                            all threads store `count` of a row's columns, at any alignment. `target` is
//                            the tile's column stored_column(lane)
// clang-format on
#pragma once

#include <cstddef>
#include <type_traits>

#include "ridgeline/backends/common/portability.hpp"
#include "ridgeline/core/mapping.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Where a product keeps its sums. A `resident` tile covers the block, and stays in registers for
/// all of k. `swept` tiles go over a larger block once for each panel, and add to C each time.
/// `direct` tiles read the operands where they lie, and not from panels.
enum class Sums { resident, swept, direct };

/// The shared memory of a GPU's team with so much scratch. Kokkos keeps 8 bytes a thread.
RIDGELINE_INLINE constexpr std::size_t team_memory(std::size_t scratch_bytes, int threads) {
  return scratch_bytes + 8 * static_cast<std::size_t>(threads + 2) + 256;
}

/// Kokkos gives a team 48 KB of that, on every card.
RIDGELINE_INLINE constexpr bool fits_team_scratch(std::size_t bytes, int threads) {
  return team_memory(bytes, threads) <= std::size_t{48} * 1024;
}

template <class Space>
struct GenericTraits;

/// Makes each broken rule of a back end one readable error.
template <class Backend, class Space, class T>
constexpr void require_backend() {
  static_assert(std::is_base_of_v<GenericTraits<Space>, Backend>,
                "Traits<Space> must derive from GenericTraits<Space>, which has every member");
  if constexpr (std::is_base_of_v<GenericTraits<Space>, Backend>) {
    static_assert(std::is_same_v<typename Backend::template Pack<T>::Scalar, T>,
                  "a back end's Pack<T> must hold values of T");
    static_assert(Backend::template ProductShapes<T>::size > 0,
                  "a back end's ProductShapes<T> must list at least one shape");
  }
}

template <class Shape>
constexpr void require_product_shape() {
  static_assert(Shape::sums == Sums::swept || (Shape::tile_rows == Shape::block_rows &&
                                               Shape::tile_columns == Shape::block_columns),
                "a product shape with resident sums needs a tile as large as its block");
  static_assert(Shape::stages > 1 || Shape::threads == 1,
                "a team of several threads needs two stages, to fill one while it reads the other");
  static_assert(Shape::tile_columns % Shape::Pack::width == 0,
                "a product shape's tile must be a whole number of packs wide");
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
