#include "reports/test_tally.hpp"

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace warplab {
namespace {

// GoogleTest's closing summary repeats the failed and skipped cases, but without their times.
int cases_marked(std::string_view output, std::string_view mark) {
  int count = 0;
  for (const std::string_view line : split_lines(output)) {
    if (line.find(mark) != std::string_view::npos && line.ends_with(" ms)")) ++count;
  }
  return count;
}

}  // namespace

TestTally tally_meson_log(std::string_view log) {
  TestTally total;
  for (const std::string_view line : split_lines(log)) {
    const nlohmann::json test = nlohmann::json::parse(line);
    const std::string output = test.value("stdout", "");
    const std::string result = test.at("result");
    TestTally cases{cases_marked(output, "[       OK ]"), cases_marked(output, "[  FAILED  ]"),
                    cases_marked(output, "[  SKIPPED ]")};
    if (result == "OK" || result == "EXPECTEDFAIL" || result == "SKIP") {
      if (cases == TestTally{}) ++(result == "SKIP" ? cases.skipped : cases.passed);
    } else if (cases.failed == 0) {
      cases.failed = 1;  // a crash or a time-out, too
    }
    total.passed += cases.passed;
    total.failed += cases.failed;
    total.skipped += cases.skipped;
  }
  return total;
}

}  // namespace warplab
