// Steps one stencil between Walls, whose code its tiles have built in.
#pragma once

#include "ridgeline/kernels/stencil/buffers.hpp"
#include "ridgeline/kernels/stencil/pipeline.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Space, class T, class Functor>
class StencilEngine final : public Engine<T> {
 public:
  /// `step` has all but its grids.
  StencilEngine(const Space& space, const Step<T, Functor>& step, const Grids<T>& home,
                Workspace<Space>& workspace)
      : space_(space),
        step_(step),
        buffers_(home, step.extents(), Functor::fields, Rule<Functor>::evolving),
        workspace_(workspace) {
    for (int argument = 0; argument < argument_count<Functor>; ++argument)
      step_.in[argument] = home[argument].read_only();
  }

  /// For so many steps and no others, or for any if that is negative.
  template <class Backend, class Needs, bool XFirst>
  RIDGELINE_COLD void plan(Index steps, StencilOptions options) {
    const bool insists = options.shape == always_fused;
    if (insists) options.shape.clear();
    pipeline_ = Pipeline<Space, T, Functor>::template planned<Backend, Needs, XFirst>(
        space_, step_, step_.whole(), steps < 0 ? Index{1} << 20 : steps, options, insists);
    if (steps < 0 && (!Functor::has_earlier || pipeline_.depth() > 1))
      buffers_.reserve_spare(space_, workspace_);
  }

  void take(Index steps, Clock& clock, bool should_end_at_home) override {
    const int depth = pipeline_.depth();
    const bool shares_evenly = pipeline_.takes_any_depth();
    auto passes = ceil_div<Index>(steps, depth);
    // One more pass is cheaper than a copy.
    if (should_end_at_home && shares_evenly && passes < steps && !buffers_.end_at_home(passes))
      ++passes;
    for (; passes > 0; --passes) {
      const auto count =
          static_cast<int>(shares_evenly ? ceil_div(steps, passes) : lesser<Index>(steps, depth));
      // Only a pass that was launched counts.
      const auto next = buffers_.next_pass(space_, workspace_, count, passes, step_.in, step_.out);
      pipeline_.pass(space_, step_, count);
      buffers_.move_to(next);
      steps -= count, clock.step += count;
    }
  }

  void bring_home() override { buffers_.bring_home(space_); }
  void start_from(const Grids<T>& start) override { buffers_.start_from(space_, start); }
  bool is_at_start() const override { return buffers_.is_at_start(); }
  PitchedGrid<T> current(int slot) const override { return buffers_.current(slot); }
  Mapping mapping() const override { return pipeline_.mapping(); }

 private:
  Space space_;
  Step<T, Functor> step_;
  Pipeline<Space, T, Functor> pipeline_;
  Buffers<Space, T> buffers_;
  Workspace<Space>& workspace_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
