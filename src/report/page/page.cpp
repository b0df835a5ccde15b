#include "ridgeline/report/page/page.hpp"

#include "ridgeline/report/formats/formats.hpp"

// Defined by cmake/page.cmake.
extern const char page_style[] asm("ridgeline_page_style");
extern const char page_scripts[] asm("ridgeline_page_scripts");
extern const char page_charts[] asm("ridgeline_page_charts");

namespace ridgeline {
namespace {

// The policy forbids every request, whatever a label or the chart library might attempt.
constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:;
  script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>Ridgeline report</title>
)";

/// In JSON a `<` occurs only within a string, where its escape cannot end the script element.
std::string inert(const std::string& json) {
  std::string text;
  text.reserve(json.size());
  for (const char letter : json) letter == '<' ? text += "\\u003c" : text += letter;
  return text;
}

}  // namespace

bool has_chart_library() {
  return page_charts[0] != '\0';
}

void to_json(Json& json, const Table& table) {
  json = {{"title", table.title},   {"note", table.note}, {"alignments", table.alignments},
          {"header", table.header}, {"rows", table.rows}, {"command", table.command}};
}

std::string page_of(const Json& data) {
  return std::string(head) + "<style>\n" + page_style + "</style>\n</head>\n<body>\n" +
         "<noscript>This report needs JavaScript; <code>--format markdown</code> does "
         "not.</noscript>\n" +
         R"(<script type="application/json" id="data">)" + inert(json_text(data)) + "</script>\n" +
         "<script>\n" + page_charts + "</script>\n<script>\n'use strict';\n" + page_scripts +
         "</script>\n</body>\n</html>\n";
}

}  // namespace ridgeline
