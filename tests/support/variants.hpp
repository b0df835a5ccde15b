#pragma once

#include <map>
#include <string>

#include "ridgeline/kernels/diffusion/heat.hpp"

namespace ridgeline::test {

inline const std::map<std::string, DiffusionVariant> diffusion_variants{
    {"naive", DiffusionVariant::naive},
    {"single-step", DiffusionVariant::single_step},
    {"generic", DiffusionVariant::generic},
    {"tuned", DiffusionVariant::tuned}};

}  // namespace ridgeline::test
