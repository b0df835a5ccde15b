// The answers and the machines as tables of text, for Markdown and for the page.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/report/survey.hpp"

namespace ridgeline {

struct Sheet {
  std::string title;
  std::string note;        ///< How to read it.
  std::string alignments;  ///< l or r for each column.
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows{};
  std::string command{};  ///< What gets the data that it lacks; empty if it lacks none.
};

Sheet nearness_sheet(const Survey& survey);
Sheet speed_up_sheet(const Survey& survey);
Sheet portability_sheet(const Survey& survey);
Sheet machines_sheet(const Survey& survey);

}  // namespace ridgeline
