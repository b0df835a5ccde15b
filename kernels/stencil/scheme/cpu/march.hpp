// A scheme's pipeline for a team of one thread. In each turn some planes of its tile come from
// memory, every level makes as many in scratch, and the last level's are stored.
#pragma once

#include "ridgeline/kernels/stencil/scheme/cpu/planes.hpp"
#include "ridgeline/kernels/stencil/scheme/reductions.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Pack, class Form>
struct CpuStages {
  using T = typename Pack::Scalar;
  using Scheme = typename Form::Scheme;
  using Planes = CpuPlanesOfScheme<Pack>;
  static constexpr int slots = Form::arguments, lag = Form::radius_z;

  /// A level makes some planes. Meanwhile it asks memory for its share of the next turn's.
  template <int Stage>
  RIDGELINE_HOST_FLAT static void update(const Scheme& given, const SchemePass<T>& pass,
                                         const Planes& planes, int level, int levels,
                                         const Span& zs) {
    constexpr Slots written = Scheme::writes(Stage);
    // Copies, which no store can change.
    const Scheme scheme = given;  // NOLINT(performance-unnecessary-copy-initialization)
    const Moment<T> moment = pass.moments[level];
    const Axis<T, 1> x_axis = pass.x;
    const SchemeReads<Form> reads(scheme);
    const Span xs = planes.needed(level + 1, 0), ys = planes.needed(level + 1, 1);
    const Index pitch = planes.pitch, first = xs.first & -Pack::width;
    const Index pace = ceil_div<int>(sizeof(Pack), levels);
    const Index share = level * ceil_div<Index>(xs.last - first, Pack::width) * pace;
    const int ahead = planes.turn(0).last - planes.turn(level + 1).first;

    RowReader<Pack, Form> reader(planes.pitch);
    typename Planes::Cursor newest[slots] = {}, targets[slots] = {};
    Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
      const SlotRead& read = reads.of[Stage][slot];
      if (read.is_read()) newest[slot] = planes.cursor(level, slot, zs.first - read.low.z);
      RIDGELINE_UNROLL
      for (int dz = -lag; dz <= lag; ++dz) {
        if (dz > -read.low.z && dz <= read.high.z) newest[slot].advance(planes.plane_size);
        reader.rows[slot][lag + dz] =
            (read.is_read() ? newest[slot].plane : planes.any_plane()) + ys.first * pitch;
      }
      if (has_slot(written, slot)) targets[slot] = planes.cursor(level + 1, slot, zs.first);
      if (has_slot(written, slot)) targets[slot].plane += ys.first * pitch;
    });
    // A turn has the rows of one plane, or planes of one row.
    const Span rows = Form::axes == 3 ? ys : zs;
    for (int row = rows.first; row < rows.last; ++row) {
      const int y = Form::axes == 3 ? pass.y.wrapped(row) : 0, z = Form::axes == 3 ? zs.first : row;
      const int plane = pass.z.wrapped(z), coming = pass.z.wrapped(z + ahead);
      const char* wanted[slots] = {};
      Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
        if (has_slot(Form::loaded, slot))
          wanted[slot] =
              reinterpret_cast<const char*>(pass.in[slot].row(coming, y) + first) + share;
      });
      reader.seek(first);
      for (Index x = first, asked = 0; x < xs.last; x += Pack::width, asked += pace) {
        reader.advance();
        Number<Pack> made[slots];
        scheme.template run<Stage, Form::x_first>(
            reader,
            Cell<Pack, Form::axes, Form::x_first>{{moment}, static_cast<int>(x), y, plane, x_axis},
            made);
        Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
          if (has_slot(written, slot)) made[slot].pack().store(targets[slot].plane + x);
          if (has_slot(Form::loaded, slot))
            Pack::prefetch(reinterpret_cast<const T*>(wanted[slot] + asked));
        });
      }
      Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
        const SlotRead& read = reads.of[Stage][slot];
        const T** const cells = reader.rows[slot] + lag;
        RIDGELINE_UNROLL
        for (int dz = -lag; dz <= lag; ++dz) {
          if (!read.is_read() || dz < -read.low.z || dz > read.high.z) continue;
          cells[dz] = Form::axes == 3    ? cells[dz] + pitch
                      : dz < read.high.z ? cells[lesser(dz + 1, int{lag})]
                                         : newest[slot].advance(planes.plane_size);
        }
        if (!has_slot(written, slot)) return;
        Form::axes == 3 ? targets[slot].plane += pitch : targets[slot].advance(planes.plane_size);
      });
    }
  }

  /// Of the kept cells of the last version's plane z.
  template <class ProbeType>
  RIDGELINE_HOST_FLAT static void reduce(const ProbeType& probe, const SchemePass<T>& pass,
                                         const Planes& planes, int levels, int z,
                                         PackPartial<ProbeType::kind, Pack>& total) {
    auto accumulator = total;
    const T* cells[slots] = {};
    Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
      if (has_slot(Form::views, slot)) cells[slot] = planes.plane(levels, slot, z);
    });
    const auto [xs, ys, zs] = planes.kept.along;
    for (int y = ys.first; y < ys.last; ++y) {
      for (int x = xs.first; x < xs.last; x += Pack::width) {
        const auto read = [&](int slot, int /*dx*/, int /*dy*/, int /*dz*/)
                              RIDGELINE_INLINE_LAMBDA {
                                return Pack::load(cells[slot] + Index{y} * planes.pitch + x);
                              };
        const Cell<Pack, Form::axes, Form::x_first> cell{{pass.moments[levels]}, x, y, z, pass.x};
        accumulator.add(probe.template value<Pack, Form::x_first>(read, cell), xs.last - x);
      }
    }
    total = accumulator;
  }

  /// `visit(z)` follows each plane that is stored.
  template <class Visit>
  static void march(const Scheme& scheme, const SchemePass<T>& pass, const SchemeRings& rings,
                    bool streams, Planes& planes, const Visit& visit) {
    const FlushSubnormals flush;
    const int levels = rings.levels;
    const auto for_slots = [](Slots chosen, const auto& each) {
      for (int slot = 0; slot < slots; ++slot) {
        if (has_slot(chosen, slot)) each(slot);
      }
    };
    for (; planes.turn(levels).first < planes.kept.along[2].last; planes.next_turn()) {
      for_slots(Form::loaded, [&](int slot) { planes.load(slot); });
      for (int level = 0; level < levels; ++level) {
        const int stage = level % Form::stages;
        const Span zs = overlap(planes.turn(level + 1), planes.needed(level + 1, 2));
        if (zs.size() > 0) update_stage(stage, scheme, pass, planes, level, levels, zs);
        const Slots finished = Form::finished(stage);
        for_slots(Scheme::writes(stage),
                  [&](int slot) { planes.finish(level + 1, slot, has_slot(finished, slot)); });
      }
      const Span zs = overlap(planes.turn(levels), planes.kept.along[2]);
      for (int z = zs.first; z < zs.last; ++z) {
        for_slots(Form::stored, [&](int slot) { planes.store(slot, z, streams); });
        visit(z);
      }
    }
    if (streams) Pack::finish_streaming();
  }

 private:
  template <int Stage = 0, class... Arguments>
  static void update_stage(int stage, const Arguments&... arguments) {
    if constexpr (Stage + 1 < Form::stages) {
      if (stage != Stage) return update_stage<Stage + 1>(stage, arguments...);
    }
    update<Stage>(arguments...);
  }
};

/// With a probe, which reads no neighbours, each team leaves a partial of the new fields.
template <class Backend, class Pack, class Form, class ProbeType>
struct CpuSchemePass {
  using T = typename Pack::Scalar;
  using StagesType = CpuStages<Pack, Form>;

  const typename Form::Scheme& scheme;
  const SchemePass<T>& pass;
  const SchemePlan& plan;
  const SchemeRings& rings;
  bool streams;
  const ProbeType& probe;
  void* partials;

  template <class Team>
  void operator()(const Team& team) const {
    CpuPlanesOfScheme<Pack> planes(pass, plan, rings, team.league_rank(),
                                   Backend::template scratch<T>(team, plan.scratch));
    if constexpr (std::is_same_v<ProbeType, NoProbe>) {
      StagesType::march(scheme, pass, rings, streams, planes, [](int /*z*/) {});
    } else {
      PackPartial<ProbeType::kind, Pack> accumulator;
      StagesType::march(scheme, pass, rings, streams, planes, [&](int z) {
        StagesType::reduce(probe, pass, planes, rings.levels, z, accumulator);
      });
      static_cast<Partial<ProbeType::kind>*>(partials)[team.league_rank()] = accumulator.partial();
    }
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
