// A scheme on its views, and what each stage reads of each slot, found by a dry run. Inside a
// kernel, the compiler folds that run to constants.
#pragma once

#include "ridgeline/kernels/stencil/scheme/stages.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

inline constexpr int most_radius = 4;

template <class Scheme>
RIDGELINE_INLINE constexpr Slots written_from(int first_stage) {
  Slots all = 0;
  for (int stage = first_stage; stage < Scheme::stages; ++stage) all |= Scheme::writes(stage);
  return all;
}

/// What a back end's shapes go by. `XFirst` is as in Rule.
template <class SchemeType, int Views, bool XFirst>
struct SchemeForm {
  using Scheme = SchemeType;
  static constexpr bool x_first = XFirst;
  static constexpr int axes = Scheme::axes, stages = Scheme::stages, arguments = Scheme::slots;
  static constexpr int radius = Scheme::radius, radius_y = axes == 3 ? radius : 0,
                       radius_z = axes > 1 ? radius : 0;
  static constexpr bool is_box = Scheme::is_box && axes > 1;
  static constexpr int fields = count_of(Scheme::fields);

  static constexpr Slots views = first_slots(Views);
  /// What a pass takes from memory, and gives back. The other slots are temporaries.
  static constexpr Slots loaded = views | Scheme::carried,
                         stored = loaded & written_from<Scheme>(0);

  /// The slots whose last writer is this stage. Their points act after it.
  RIDGELINE_INLINE static constexpr Slots finished(int stage) {
    return Scheme::writes(stage) & ~written_from<Scheme>(stage + 1);
  }

  /// The version of a slot that a level reads: 0 as it was loaded, and l + 1 as level l made it.
  template <int Level>
  RIDGELINE_INLINE static constexpr int version(int slot) {
    if constexpr (Level == 0) {
      return 0;
    } else {
      constexpr Slots written = Scheme::writes((Level - 1) % stages);
      return has_slot(written, slot) ? Level : version<Level - 1>(slot);
    }
  }

  template <class Visit>
  RIDGELINE_INLINE static void for_arguments(const Visit& visit) {
    RIDGELINE_UNROLL
    for (int slot = 0; slot < arguments; ++slot) visit(slot);
  }
};

RIDGELINE_INLINE int along(const Reach& reach, int axis) {
  return axis == 0 ? reach.x : axis == 1 ? reach.y : reach.z;
}

struct SlotRead : Footprint {
  /// The planes that are read at all, to the west, to the east and in other rows. See plane().
  unsigned planes = 0, west = 0, east = 0, other_rows = 0;

  RIDGELINE_INLINE static unsigned plane(int dz) { return only(most_radius + dz); }
  RIDGELINE_INLINE bool is_read() const { return planes != 0; }
  RIDGELINE_INLINE int toward(int axis, int side) const {
    return along(side == low_side ? low : high, axis);
  }
};

struct DrySlotRead {
  SlotRead* reads;
  OperationCounts* work;

  RIDGELINE_INLINE Tally operator()(int slot, int x, int y, int z) const {
    SlotRead& read = reads[slot];
    const unsigned plane = SlotRead::plane(greater(-most_radius, lesser(z, most_radius)));
    read.planes |= plane;
    read.west |= x < 0 ? plane : 0, read.east |= x > 0 ? plane : 0;
    read.other_rows |= y != 0 ? plane : 0;
    return DryRead{&read, work}(0, x, y, z);
  }
};

template <class Form>
struct SchemeReads {
  SlotRead of[Form::stages][Form::arguments];

  template <class Space = void>
  RIDGELINE_INLINE explicit SchemeReads(const typename Form::Scheme& scheme,
                                        OperationCounts* work = nullptr, CellUse* use = nullptr,
                                        const Space* /*space*/ = nullptr) {
    const Moment<double> moment;
    const DryCell<Space> cell{{moment}, work, use};
    for_constants<Form::stages>([&](auto stage) RIDGELINE_INLINE_LAMBDA {
      Number<Tally> made[Form::arguments];
      scheme.template run<decltype(stage)::value, Form::x_first>(DrySlotRead{of[stage], work}, cell,
                                                                 made);
    });
  }
};

/// The same for the host's code, which is compiled once for all schemes.
struct Outline {
  struct Stage {
    std::array<SlotRead, most_arguments> reads{};
    Slots writes = 0, finished = 0;
    StageLimits limits{};
  };

  int axes = 0, radius = 0, slots = 0;
  Slots views = 0, named = 0, fields = 0, loaded = 0, stored = 0;
  std::vector<Stage> stages;
  OperationCounts work;  ///< Of all stages.
  CellUse use;

  template <class Form, class Space>
  RIDGELINE_COLD static Outline of(const Space& space, const typename Form::Scheme& scheme) {
    using Scheme = typename Form::Scheme;
    Outline made{Form::axes,
                 Form::radius,
                 Scheme::slots,
                 Form::views,
                 Scheme::named,
                 Scheme::fields & Form::views,
                 Form::loaded,
                 Form::stored,
                 {},
                 {},
                 {}};
    const SchemeReads<Form> reads(scheme, &made.work, &made.use, &space);
    for (int stage = 0; stage < Form::stages; ++stage) {
      made.stages.push_back(
          {{}, Scheme::writes(stage), Form::finished(stage), Scheme::limits(stage)});
      std::copy_n(reads.of[stage], Scheme::slots, made.stages.back().reads.begin());
    }
    return made;
  }

  int stage_count() const { return static_cast<int>(stages.size()); }
  const Stage& at_level(int level) const { return stages[level % stages.size()]; }
};

/// `extents` are in the order of the views' indices.
RIDGELINE_COLD inline void check_cell_use(const CellUse& use, int axes,
                                          const std::array<Index, 3>& extents) {
  if (use.least_axis < 0 || use.greatest_axis >= axes) {
    reject_stencil("its cell is asked for axis " +
                   std::to_string(use.least_axis < 0 ? use.least_axis : use.greatest_axis) +
                   ", but the views' axes are 0 to " + std::to_string(axes - 1));
  }
  if (use.has_strided_table) reject_stencil("a table must be contiguous");
  for (int axis = 0; axis < axes; ++axis) {
    if (use.shortest_table[axis] >= extents[axis]) continue;
    reject_stencil("a table along axis " + std::to_string(axis) + " is too short: it has " +
                   std::to_string(use.shortest_table[axis]) + " values, and the axis has " +
                   std::to_string(extents[axis]) + " cells");
  }
}

RIDGELINE_COLD inline void check_reads(const Outline& outline) {
  Slots known = outline.loaded;
  for (int stage = 0; stage < outline.stage_count(); ++stage) {
    const auto& [reads, writes, finished, limits] = outline.stages[stage];
    for (int slot = 0; slot < outline.slots; ++slot) {
      const std::string who =
          "stage " + std::to_string(stage + 1) + " reads slot " + std::to_string(slot);
      if (reads[slot].is_read() && !has_slot(known, slot)) {
        reject_stencil(who + ", a temporary, before a stage has written it; the views are slots " +
                       "0 to " + std::to_string(count_of(outline.views) - 1));
      }
      check_footprint(who, reads[slot], limits.radius, limits.is_box,
                      has_slot(limits.earlier, slot));
    }
    known |= writes;
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
