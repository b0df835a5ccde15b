// The pipeline for a team of one thread. Its planes are whole tiles in scratch, with their ghosts
// around them, so that one loop over packs serves every cell. It takes a band of a few rows through
// all levels, so that most of their reads find the first cache, and skips what no kept cell needs.
#pragma once

#include "ridgeline/kernels/stencil/cpu/ghosts.hpp"
#include "ridgeline/kernels/stencil/cpu/rings.hpp"
#include "ridgeline/kernels/stencil/cpu/rows.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Layout, class Rule>
class CpuMarch {
  using T = typename Layout::Scalar;
  using Pack = typename Layout::Pack;
  using StepType = Step<T, typename Rule::Functor>;
  using RingsType = Rings<Layout, Rule>;
  static constexpr int fields = Rule::fields, arguments = Rule::arguments;
  static constexpr int lag = Rule::radius_z;
  static constexpr bool has_rows = Rule::axes == 3;
  /// A box reads the newest plane in later rows too, so each level trails the one before.
  static constexpr int skew = Rule::is_box ? Rule::radius_y : 0;

 public:
  RIDGELINE_INLINE CpuMarch(const StepType& step, const PassPlan& plan, int steps, int across,
                            int down, const Span& planes, T* scratch)
      : step_(step),
        footprints_(Rule{step.functor}),
        reach_(footprints_.reach()),
        steps_(steps),
        streams_(plan.streams && (steps > 1 || !Rule::has_earlier)),
        xs_(plan.x.kept(across)),
        ys_{has_rows ? greater(plan.y.kept(down).first, plan.window.y_first) : 0,
            has_rows ? lesser(plan.y.kept(down).last, plan.window.y_last) : 1},
        zs_(planes),
        ends_{!step.x.has(xs_.first - steps * reach_.x),
              !step.x.has(xs_.last - 1 + steps * reach_.x)},
        top_(ys_.first - steps * reach_.y),
        prefetch_pace_(plan.prefetches ? ceil_div<int>(sizeof(Pack), steps) : 0),
        inner_ys_(step.y.inner(reach_.y)),
        inner_zs_(step.z.inner(lag)),
        rings_(footprints_, steps,
               Layout::plane_size(pitch(), greater(0, ys_.size()) + 2 * steps * reach_.y),
               scratch - xs_.first) {
    for (int later = 0; later <= steps; ++later) {
      needed_[later] = {step.x.widened(xs_, later * reach_.x),
                        step.y.widened(ys_, later * reach_.y), step.z.widened(zs_, later * lag)};
    }
  }

  RIDGELINE_INLINE void run() {
    if (ys_.size() <= 0) return;
    const Span rows = needed_[steps_].ys;
    for (int z = needed_[steps_].zs.first; z < zs_.last + steps_ * lag; z += rings_.stride()) {
      if constexpr (has_rows) {
        for (int y = rows.first; y < rows.last + steps_ * skew; y += band()) take_band(z, y);
      } else {
        take_band(z, 0);
      }
      rings_.turn();
    }
    if (streams_) Pack::finish_streaming();
  }

 private:
  struct Block {
    Span xs, ys, zs;
  };

  /// Without rows, a band is made of planes: its "row y of plane z" is the plane z + y.
  RIDGELINE_INLINE int band() const { return has_rows ? 4 : rings_.stride(); }

  /// What a block has of the band from row `top` of plane z.
  RIDGELINE_INLINE Span rows_of(const Block& block, int z, int top) const {
    if (!has_rows) return {greater(0, block.zs.first - z), lesser(band(), block.zs.last - z)};
    if (!block.zs.has(z)) return {0, 0};
    return {greater(top, block.ys.first), lesser(top + band(), block.ys.last)};
  }

  /// Short rows lie close together, for the caches' own prefetchers. A wide stencil reads so many
  /// that their distance had better be a constant.
  RIDGELINE_INLINE int pitch() const { return Rule::radius_y > 1 ? Layout::pitch : short_pitch_; }

  RIDGELINE_INLINE int level_ages() const { return RingsType::level_ages(rings_.stride()); }

  /// Indexed by x.
  RIDGELINE_INLINE T* row(int argument, int age, int y) const {
    return has_rows ? rings_.plane(argument, age) + (y - top_) * pitch()
                    : rings_.plane(argument, age - y);
  }
  template <class Pointer>
  RIDGELINE_INLINE Pointer next_row(int argument, Pointer cells) const {
    return has_rows ? cells + pitch() : rings_.after(argument, cells);
  }
  template <class Grid>
  RIDGELINE_INLINE static Index pitch_in(const Grid& grid) {
    return has_rows ? grid.row_pitch : grid.plane_pitch;
  }

  /// An argument that is read at the cell alone enters this many planes later than the others.
  RIDGELINE_INLINE int delay(int argument) const {
    return footprints_.is_pointwise(argument) ? lag : 0;
  }

  /// The row that a level reads `dz` planes from its middle one.
  RIDGELINE_INLINE T* read_row(int level, int argument, int dz, int y) const {
    const int ages = level_ages();
    if (argument < fields) return row(argument, level * ages + lag - dz, y);
    // The field's oldest plane is the earlier level of the next step.
    if (Rule::is_earlier(argument))
      return level == 0 ? row(argument, 0, y)
                        : row(argument - fields, (level - 1) * ages + 2 * lag, y);
    return row(argument, level * lag + (footprints_.is_pointwise(argument) ? 0 : lag - dz), y);
  }

  RIDGELINE_INLINE void take_band(int z, int first) {
    const char* coming[arguments];
    Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
      stage(argument, z - delay(argument), first);
      coming[argument] = next_band(argument, z, first);
    });
    for (int level = 0; level < steps_; ++level) {
      const int centre = z - (level + 1) * lag, top = first - (level + 1) * skew;
      const Span rows = rows_of(needed_[steps_ - 1 - level], centre, top);
      // Each level asks memory for its share of the band to come, while it computes.
      const char* shares[arguments];
      Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
        shares[argument] = coming[argument] + level * share_;
      });
      if (rows.size() > 0) {
        if (!is_inner(centre, rows.first) || !is_inner(centre, rows.last - 1))
          make_ghost_rows(level, centre, rows);
        update(level, centre, rows, shares);
      }
      for (int idle = greater(0, rows.size()); idle < band(); ++idle, to_next_row(shares)) {
        for (int at = 0; at < share_; at += 64) prefetch(shares, at);
      }
    }
  }

  /// Whether a row reads no ghost rows.
  RIDGELINE_INLINE bool is_inner(int z, int y) const {
    return has_rows ? inner_zs_.has(z) && inner_ys_.has(y) : inner_zs_.has(z + y);
  }

  RIDGELINE_INLINE const T* source_row(int argument, int z, int y) const {
    if (!has_rows) return step_.in[argument].row(step_.z.wrapped(z + y), 0);
    return step_.in[argument].row(step_.z.wrapped(z), step_.y.wrapped(y));
  }
  RIDGELINE_INLINE T* target_row(int argument, int z, int y) const {
    return has_rows ? step_.out[argument].row(z, y) : step_.out[argument].row(z + y, 0);
  }

  RIDGELINE_INLINE void stage(int argument, int z, int first) const {
    const Block& block = needed_[steps_ - (footprints_.is_pointwise(argument) ? 1 : 0)];
    const Span rows = rows_of(block, z, first);
    T* target = row(argument, 0, rows.first);
    for (int y = rows.first; y < rows.last; ++y, target = next_row(argument, target)) {
      stage_row<Pack>(target, source_row(argument, z, y), block.xs, step_.x.extent);
      close(target, argument);
    }
  }

  RIDGELINE_INLINE void close(T* cells, int argument) const {
    if (footprints_.of[argument].reach().x == 0) return;
    reflect_ends<Rule::radius>(cells, cells, step_.x, ends_,
                               [&](Side side) { return step_.x.reflection(side, argument); });
  }

  /// The first row of a band that is soon to be staged.
  RIDGELINE_INLINE const char* next_band(int argument, int z, int y) const {
    if (prefetch_pace_ == 0) return reinterpret_cast<const char*>(step_.in[argument].data);
    int x = xs_.first;
    if constexpr (has_rows) {
      const Span& rows = needed_[steps_].ys;
      y += band();
      if (y >= rows.last) y = rows.first, ++z;
    } else if constexpr (lag > 0) {
      z += greater(2, band());
    } else {
      x = lesser(xs_.last, step_.x.extent - xs_.size());
    }
    return reinterpret_cast<const char*>(source_row(argument, z - delay(argument), y) + x);
  }

  RIDGELINE_INLINE void to_next_row(const char** coming) const {
    if (prefetch_pace_ == 0) return;
    Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
      coming[argument] += pitch_in(step_.in[argument]) * Index{sizeof(T)};
    });
  }

  RIDGELINE_INLINE static void prefetch(const char* const* coming, Index bytes) {
    Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
      Pack::prefetch(reinterpret_cast<const T*>(coming[argument] + bytes));
    });
  }

  /// Those that some rows read beyond the walls of y and z.
  RIDGELINE_INLINE void make_ghost_rows(int level, int z, const Span& rows) const {
    Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
      if (footprints_.of[argument].reach().y + footprints_.of[argument].reach().z == 0) return;
      RowGhosts<Pack, FormOf<typename Rule::Functor>> ghosts{step_.x,
                                                             step_.y,
                                                             step_.z,
                                                             footprints_.of[argument],
                                                             in_packs(needed_[steps_ - level].xs),
                                                             ends_,
                                                             argument,
                                                             pitch()};
      for (int y = rows.first; y < (has_rows ? rows.first + 1 : rows.last); ++y) {
        if (!has_rows && is_inner(z, y)) continue;
        RIDGELINE_UNROLL
        for (int dz = -lag; dz <= lag; ++dz)
          ghosts.planes[lag + dz] = read_row(level, argument, dz, y);
        has_rows ? ghosts.make(z, rows) : ghosts.make(z + y, {0, 1});
      }
    });
  }

  RIDGELINE_INLINE static Span in_packs(const Span& xs) {
    return {xs.first & -Pack::width, (xs.last + Pack::width - 1) & -Pack::width};
  }

  RIDGELINE_INLINE void update(int level, int z, const Span& rows, const char** coming) const {
    RowReader<Pack, Rule> reader(pitch());
    Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
      RIDGELINE_UNROLL
      for (int dz = -lag; dz <= lag; ++dz)
        reader.rows[argument][lag + dz] = read_row(level, argument, dz, rows.first);
    });
    const bool is_last = level + 1 == steps_;
    const Span xs = is_last ? xs_ : in_packs(needed_[steps_ - 1 - level].xs);
    T* targets[fields];
    RIDGELINE_UNROLL
    for (int field = 0; field < fields; ++field) {
      targets[field] = is_last ? target_row(field, z, rows.first)
                               : row(field, (level + 1) * level_ages(), rows.first);
    }
    const Rule rule{step_.functor};
    const Index pace = prefetch_pace_;
    for (int y = rows.first; y < rows.last; ++y, to_next_row(coming)) {
      Index asked = 0;
      store_rows<Pack>(targets, xs, is_last && streams_, reader, [&]() RIDGELINE_INLINE_LAMBDA {
        prefetch(coming, asked);
        asked += pace;
        return rule.template apply<Pack>(reader);
      });
      RIDGELINE_UNROLL
      for (int field = 0; field < fields; ++field) {
        if (!is_last) close(targets[field], field);
        if (Rule::has_earlier && is_last && level > 0) {
          T* const earlier[] = {target_row(Rule::evolving - fields + field, z, y)};
          store_rows<Pack>(earlier, xs, streams_, reader, [&]() RIDGELINE_INLINE_LAMBDA {
            return results(Number<Pack>(reader(field, 0, 0, 0)));
          });
        }
        targets[field] =
            is_last ? targets[field] + pitch_in(step_.out[field]) : next_row(field, targets[field]);
      }
      Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
        const bool is_made = Rule::is_earlier(argument) && level > 0;  // and so in its field's ring
        RIDGELINE_UNROLL
        for (const T*& cells : reader.rows[argument])
          cells = is_made ? next_row(argument - fields, cells) : next_row(argument, cells);
      });
    }
  }

  const StepType& step_;
  const Footprints<Rule> footprints_;
  const Reach reach_;
  const int steps_;
  const bool streams_;
  const Span xs_, ys_, zs_;  // the cells that it keeps
  const RowEnds ends_;
  const int short_pitch_ = Layout::pitch_for(xs_.size());
  const int top_;            // the first row of its planes
  const int prefetch_pace_;  // bytes for each pack that a level makes
  const int share_ = ceil_div(xs_.size(), int{Pack::width}) * prefetch_pace_;
  const Span inner_ys_, inner_zs_;         // which read no ghosts
  Block needed_[Layout::most_levels + 1];  // by so many later steps
  RingsType rings_;
};

/// Apart from the back end, so that all execution spaces share it.
template <class Layout, class Rule, class T>
RIDGELINE_FLAT void march_on_cpu(const Step<T, typename Rule::Functor>& given, const PassPlan& plan,
                                 int steps, int team, T* scratch) {
  const FlushSubnormals flush;
  const auto step = given;  // which no store can change
  const int tile = team % plan.tiles, first = team / plan.tiles * plan.run;
  if constexpr (Rule::axes > 1) {
    const int z = plan.window.z_first + first;
    CpuMarch<Layout, Rule>(step, plan, steps, tile % plan.x.count, tile / plan.x.count,
                           {z, lesser(z + plan.run, plan.window.z_last)}, scratch)
        .run();
  } else {
    for (int across = first; across < lesser(first + plan.run, plan.x.count); ++across)
      CpuMarch<Layout, Rule>(step, plan, steps, across, 0, {0, 1}, scratch).run();
  }
}

template <class Backend, class Layout, class Rule>
struct CpuPass {
  using T = typename Layout::Scalar;

  Step<T, typename Rule::Functor> step;
  PassPlan plan;
  int steps;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    march_on_cpu<Layout, Rule>(step, plan, steps, team.league_rank(),
                               Backend::template scratch<T>(team, plan.scratch));
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
