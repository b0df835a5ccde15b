// The three answers in plain sentences, for a terminal and for the page.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/report/analysis/answers.hpp"
#include "ridgeline/report/analysis/speedup.hpp"

namespace ridgeline {

/// "matmul 512^3".
std::string problem_text(const Record& row);

/// Its rate, and its speed over the plain loop and the copy where those ran.
std::string rate_sentence(const Headline& headline);
std::string speedup_sentence(const Speedup& speedup);
/// Empty if no ceiling was measured.
std::string limit_sentence(const Headline& headline);

struct Answer {
  std::string question;
  std::vector<std::string> sentences{};
};

/// What portability costs, what the GPU buys, and what limits each kernel. An answer for which the
/// results lack data says so.
std::vector<Answer> answers(const ResultSet& result_set, Precision precision);

}  // namespace ridgeline
