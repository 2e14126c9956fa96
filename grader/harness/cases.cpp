// The checks program: reads a Job from stdin, runs the task's cases, and writes a Verdict to
// stdout.
#include "harness/cases.hpp"

#include <algorithm>
#include <cstdio>

#include "support/text.hpp"

namespace warplab {
namespace {

// A fresh context takes a card most of a second, and a few failures say all there is to say.
constexpr int kMostFailedCases = 3;
constexpr std::size_t kPrintedLinesShown = 4;

struct Run {
  Session session;
  Verdict verdict;
  std::string topic;  // of the failure that GoogleTest is about to report
};

Run* present = nullptr;

class VerdictListener : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    Verdict& verdict = present->verdict;
    const testing::TestResult& result = *test.result();
    verdict.cases_passed += result.Passed() ? 1 : 0;
    verdict.cases_failed += result.Failed() ? 1 : 0;
    for (int i = 0; i < result.total_part_count(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      std::string_view message = trim(part.message());
      if (message.starts_with("Failed\n")) message.remove_prefix(7);
      if (part.skipped()) verdict.skipped.push_back(test.name() + (": " + std::string(message)));
      if (!part.failed()) continue;
      verdict.failures.push_back({test.name(), present->topic, std::string(message)});
    }
  }
};

// So that a case's inputs do not depend on which cases ran before it.
std::uint64_t case_seed() {
  std::uint64_t seed = present->session.job().seed;
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  for (const char letter : std::string_view(test->name())) seed = scramble(seed, letter);
  return seed;
}

std::string reason_to_stop() {
  const Verdict& verdict = present->verdict;
  if (!verdict.machine_fault.empty()) return "the machine failed";
  if (!verdict.unsupported.empty()) return "the emulator cannot run this code";
  if (!verdict.failures.empty() && verdict.failures.back().topic == "hang") {
    return "an earlier case hung";
  }
  return verdict.cases_failed >= kMostFailedCases ? "earlier cases failed" : "";
}

// check_cuda prints "FILE:LINE: what failed" and exits, which says as much as a finding.
std::vector<Finding> failed_cuda_check(const std::string& printed) {
  const std::vector<std::string_view> lines = split_lines(printed);
  std::array<char, 256> file{};
  std::array<char, 256> error{};
  int line = 0;
  if (lines.empty() || std::sscanf(std::string(lines.back()).c_str(), "%255[^:]:%9d: %255[^\n]",
                                   file.data(), &line, error.data()) != 3) {
    return {};
  }
  return {{.kind = "api-error",
           .file = file.data(),
           .line = line,
           .message = std::string("a CUDA call failed: ") + error.data(),
           .cause = "An argument is wrong here, or a kernel launched earlier has failed."}};
}

void record_failure(Device& device, const CaseFailure& failure) {
  device.gather_findings();
  std::vector<Finding> findings = device.findings();
  if (findings.empty() && std::string_view(failure.what()).ends_with("exit(1)")) {
    findings = failed_cuda_check(device.printed());
  }
  std::vector<Finding>& all = present->verdict.findings;
  for (const Finding& finding : findings) {
    const auto same = [&](const Finding& known) {
      return known.kind == finding.kind && known.file == finding.file && known.line == finding.line;
    };
    if (std::none_of(all.begin(), all.end(), same)) all.push_back(finding);
  }
  // A finding is the cause of whatever else went wrong.
  present->topic = findings.empty() ? failure.topic : findings.front().kind;
  std::string message = device.scenario().empty() ? "" : device.scenario() + ": ";
  message += failure.what();
  std::string printed = device.printed();
  std::erase(printed, kReturnMark);
  const std::vector<std::string_view> lines = split_lines(printed);
  for (std::size_t i = 0; i < std::min(lines.size(), kPrintedLinesShown); ++i) {
    message.append("\nit printed: ").append(lines[i].substr(0, 200));
  }
  ADD_FAILURE() << message;
  // Whatever the failure left behind must not reach the next case.
  device.start_over();
}

}  // namespace

void run_case(void (*body)(Device&)) {
  if (const std::string reason = reason_to_stop(); !reason.empty()) GTEST_SKIP() << reason;
  present->topic = "wrong-output";
  Device device(present->session, present->verdict, case_seed());
  try {
    try {
      device.begin("");
      body(device);
      device.stop_at_findings();
    } catch (const CaseFailure& failure) {
      record_failure(device, failure);
    }
  } catch (const CaseSkipped& skipped) {
    GTEST_SKIP() << skipped.what();
  } catch (const std::exception& fault) {
    present->verdict.machine_fault = fault.what();
    GTEST_SKIP() << fault.what();
  }
}

void run_case_if_correct(void (*body)(Device&)) {
  if (present->verdict.cases_failed > 0) GTEST_SKIP() << "an earlier case failed";
  run_case(body);
}

}  // namespace warplab

int main(int argc, char** argv) {
  using namespace warplab;
  testing::InitGoogleTest(&argc, argv);
  std::string request;
  for (const Descriptor input(0, "no input"); input.read_some(request);) {
  }
  Run run{Session(job_from_json(request))};
  present = &run;

  // Set here, so that GTEST_ variables in the environment cannot change a grade.
  GTEST_FLAG_SET(filter, run.session.job().task + "." + run.session.job().only);
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(shuffle, false);
  GTEST_FLAG_SET(fail_fast, false);
  GTEST_FLAG_SET(break_on_failure, false);
  ::unsetenv("GTEST_TOTAL_SHARDS");
  ::unsetenv("GTEST_SHARD_INDEX");
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new VerdictListener);
  const bool failed = RUN_ALL_TESTS() != 0;

  if (!failed && run.verdict.cases_passed == 0 && run.verdict.skipped.empty()) {
    run.verdict.machine_fault = "the grader has no checks for " + run.session.job().task;
  }
  if (run.session.saw_outside_kill()) {
    run.verdict.review = "its process was killed from outside; the machine may have lacked memory";
  }
  std::fputs(verdict_to_json(run.verdict).c_str(), stdout);
  return 0;
}
