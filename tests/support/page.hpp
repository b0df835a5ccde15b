// Opens a report in headless Chromium.
#pragma once

#include <nlohmann/json.hpp>

#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {

class PageTest : public CommandTest {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    if (shell("command -v chromium").status != 0) GTEST_SKIP() << "no Chromium";
    if (!has_chart_library()) GTEST_SKIP() << "built without the chart library";
  }

  /// What `body`, an async JavaScript function, returns once the report of `files` is drawn. It may
  /// use all(selector) and drawn(). Any console message or request fails the test.
  nlohmann::json probe(const std::string& files, const std::string& body) const {
    write("probe.html", R"(<script>
      const all = (selector) => [...document.querySelectorAll(selector)];
      const drawn = () => new Promise(function poll(done) {
        setTimeout(() => document.body.dataset.state === 'drawn' ? done() : poll(done), 10);
      });
      drawn().then(async () => {)" +
                            body + R"(}).then((answer) => {
        const requests = performance.getEntriesByType('resource').length;
        const text = encodeURIComponent(JSON.stringify({answer, requests}));
        document.documentElement.innerHTML = `ANSWER${text}END`;
      });</script>)");
    const Outcome outcome = shell(
        "ridgeline report " + files + " -o page.html && cat probe.html >> page.html && " +
        "HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu "
        "--enable-logging=stderr "
        "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' "
        "--virtual-time-budget=30000 --window-size=1366,768 --dump-dom \"file://$PWD/page.html\" "
        "2> browser.log | grep -o 'ANSWER%.*END' | sed 's/^ANSWER//; s/END$//; s/%/\\\\x/g' > "
        "answer; "
        "printf '%b' \"$(cat answer)\"; grep CONSOLE browser.log >&2");
    EXPECT_EQ(outcome.err, "");
    const auto result = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(result.at("requests"), 0);
    return result.at("answer");
  }
};

}  // namespace ridgeline::test
