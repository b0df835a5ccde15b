// The HTML page: the files of src/report/page, the chart library and the data, in one.
#pragma once

#include <string>

#include "ridgeline/core/json.hpp"
#include "ridgeline/report/formats/tables.hpp"

namespace ridgeline {

void to_json(Json& json, const Table& table);

/// The page, whose scripts find `data` as their input.
std::string page_of(const Json& data);

}  // namespace ridgeline
