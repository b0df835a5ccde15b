#include <stdexcept>

#include "ridgeline/benchmarks/baselines/directives/models.hpp"
#include "ridgeline/benchmarks/harness/baseline.hpp"

namespace ridgeline::directives {
namespace {

template <class Model>
bool add_model() {
  const auto ready = [](const auto& work) {
    if (!Model::is_on_gpu()) {
      throw std::runtime_error(
          std::string(Model::title) +
          " would fall back to the host; libgomp finds no GPU, or lacks its nvptx plugin");
    }
    const std::string compiler = std::string("GCC ") + __VERSION__;
    return Prepared{[work, compiler] {
                      return work(), Mapping{"", Model::title + (" by " + compiler)};
                    },
                    {{"compiler", compiler}}};
  };
  return add_model_baseline<MatmulArguments>(
             "matmul", Model::name, Runs::on_gpu,
             [=](const auto& p) { return ready([p] { Model::multiply(p); }); }) &&
         add_model_baseline<DiffusionArguments>(
             "diffusion", Model::name, Runs::on_gpu, [=](const auto& p) {
               return ready([p] {
                 p.in_passes(1, [&](const auto* from, auto* to, int /*count*/) {
                   Model::step(p, from, to);
                 });
               });
             });
}

[[maybe_unused]] const bool directives_added = add_model<OpenAcc>() && add_model<OpenMpTarget>();

}  // namespace
}  // namespace ridgeline::directives
