#include "ridgeline/tests/support/page.hpp"

#include "ridgeline/core/results_file.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using Page = PageTest;

constexpr const char* lessons = R"("$DATA/cpu_lesson.json" "$DATA/gpu_lesson.json")";

/// `count` sizes, each on the GPU and on two thread counts, with `variant` beside a baseline.
std::string sweep(int count, const std::string& variant) {
  Results results;
  results.context.backends = {fake_backend("openmp"), fake_backend("cuda")};
  results.context.backends[1].processor->name = variant;
  for (std::int64_t side = 16; side < 16 + count; ++side) {
    for (int index = 0; index < 6; ++index) {
      Record row = timed_row(index % 2 == 0 ? variant : "native", index < 2 ? "cuda" : "openmp", 1);
      if (index % 2 == 1) row.role = Role::native;
      if (index > 3) row.threads = 2;
      row.size = {{{"m", side}, {"n", side}, {"k", side}}};
      row.flops = side * side * side;
      row.footprint = 12 * side * side;
      row.accept(summarise({1e-3 * (1 + index)}, 1));
      row.warnings = {{Warning::Kind::other, variant}};
      results.rows.push_back(row);
    }
  }
  return results_json(results);
}

TEST_F(Page, DrawsEveryChartAndSaysWhichCommandGetsTheRest) {
  const auto page = probe(lessons, R"(return {
      empty: all('.chart').filter((chart) => !chart.querySelector('.trace .point')).length,
      charts: ['sizes', 'roofline', 'caches'].map((id) => all(`#${id} .chart`).length),
      scaling: all('#scaling .hint code')[0].textContent,
      diagnoses: all('#diagnoses dd').length,
      overflow: document.documentElement.scrollWidth > innerWidth};)");
  EXPECT_EQ(page.at("empty"), 0);
  EXPECT_EQ(page.at("charts"), nlohmann::json({2, 2, 4}));
  EXPECT_THAT(page.at("scaling"), HasSubstr("--threads"));
  EXPECT_GE(page.at("diagnoses"), 4);
  EXPECT_EQ(page.at("overflow"), false);
}

TEST_F(Page, ChangesThemeKeepsItsColoursAndExportsSvg) {
  const auto page = probe(lessons, R"(
      const look = () => [all('.chart')[0].layout.paper_bgcolor,
          distinct(all('#roofline .chart').flatMap((chart) => chart.data)
              .filter((trace) => trace.name === 'tuned').map((trace) => trace.marker.color))];
      const light = look();
      all('nav button')[0].click();
      await drawn();
      const saved = await new Promise((done) => {
        const urlOf = URL.createObjectURL;
        let blob;
        URL.createObjectURL = (value) => urlOf(blob = value);
        HTMLAnchorElement.prototype.click = function() { done([this.download, blob]); };
        all('#roofline figcaption button')[0].click();
      });
      return {light, dark: look(), file: saved[0], type: saved[1].type, bytes: saved[1].size};)");
  EXPECT_NE(page.at("light")[0], page.at("dark")[0]);
  EXPECT_EQ(page.at("light")[1], nlohmann::json::array({"#0072b2"}));
  EXPECT_EQ(page.at("light")[1], page.at("dark")[1]);
  EXPECT_THAT(page.at("file"), testing::EndsWith(".svg"));
  EXPECT_THAT(page.at("type"), HasSubstr("svg"));
  EXPECT_GT(page.at("bytes"), 5000);
}

TEST_F(Page, OpensWithOneChartOfEveryProcessorAndTheThreeAnswers) {
  const auto page = probe(lessons, R"(
      const chart = all('.chart')[0];
      const edges = chart.getBoundingClientRect();
      const labels = [...chart.querySelectorAll('.annotation-text')];
      return {first: chart.closest('#overview') !== null,
              labels: labels.map((label) => label.textContent),
              cut: labels.filter((label) => label.getBoundingClientRect().right > edges.right).length,
              questions: all('#overview .answers h3').length,
              platforms: all('#portability th').length - 4};)");
  EXPECT_EQ(page.at("first"), true);
  const auto labels = page.at("labels").get<std::vector<std::string>>();
  EXPECT_THAT(labels, testing::IsSupersetOf({"portable", "vendor", "roof"}));
  EXPECT_THAT(labels, testing::Contains(testing::StartsWith("matmul on ")).Times(2));
  EXPECT_EQ(page.at("cut"), 0);
  EXPECT_EQ(page.at("questions"), 3);
  EXPECT_EQ(page.at("platforms"), 2);
}

TEST_F(Page, NamesStayText) {
  const std::string name = "</script><!--<img src=x onerror=console.log(1)><a href=\"y\">&amp;</a>";
  write("a.json", sweep(3, name));
  const auto page = probe("a.json", R"(return {
      markup: all('img, main a').length,
      cell: all('#rows tbody td')[1].textContent,
      legend: all('#sizes .legendtext')[0].textContent};)");
  EXPECT_EQ(page.at("markup"), 0);
  EXPECT_EQ(page.at("cell"), name);
  EXPECT_EQ(page.at("legend"), name);
}

TEST_F(Page, SortsAndFiltersTenThousandRows) {
  write("a.json", sweep(1667, "tuned"));
  const auto page = probe("a.json", R"(
      const heading = all('#rows th')[5];
      heading.click();
      heading.click();
      const largest = all('#rows tbody td')[5].textContent;
      Object.assign(all('#rows input')[0], {value: 'CUDA 99x99x99'}).oninput();
      return {largest, left: all('#rows tbody tr').length,
              charts: ['overview', 'gpu', 'scaling'].map((id) => all(`#${id} .trace`).length > 0),
              caches: all('#sizes .annotation-text').map((label) => label.textContent)};)");
  EXPECT_EQ(page.at("largest"), "1682x1682x1682");
  EXPECT_EQ(page.at("left"), 2);
  EXPECT_EQ(page.at("charts"), nlohmann::json({true, true, true}));
  EXPECT_EQ(page.at("caches"), nlohmann::json({"L2", "L1", "L2", "L1", "L2"}));
}

TEST_F(Page, JoinsOnlyLikeShapesAndTellsEveryVariantApart) {
  Results results;
  for (int variant = 0; variant < 30; ++variant) {
    for (const auto& [m, n] : {std::pair(64, 64), {128, 128}, {4096, 2}}) {
      Record& row =
          results.rows.emplace_back(timed_row("v" + std::to_string(variant), "openmp", 1));
      row.size = {{{"m", m}, {"n", n}, {"k", n}}};
      row.footprint = row.flops = m * n * n;
    }
  }
  write("a.json", results_json(results));
  const auto page = probe("a.json", R"(
      const traces = all('#sizes .chart')[0].data;
      return {looks: distinct(traces.map(({marker}) => marker.color + marker.symbol)).length,
              x: traces[0].x, scores: all('#portability tbody tr').length};)");
  EXPECT_EQ(page.at("looks"), 30);
  EXPECT_EQ(page.at("x"), nlohmann::json({16384, nullptr, 262144, 2097152, nullptr}));
  EXPECT_EQ(page.at("scores"), 0);
}

TEST_F(Page, OpensWithNoRowsAtAll) {
  write("a.json", results_json({}));
  EXPECT_EQ(probe("a.json", "return all('.hint').length;"), 11);
}

}  // namespace
}  // namespace ridgeline::test
