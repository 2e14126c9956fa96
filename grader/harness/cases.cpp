// The checks program: reads a Job from stdin, runs the task's cases, and writes Verdicts to stdout.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "harness/checks.hpp"

namespace warplab {
namespace {

// A fresh context takes a card most of a second, and a few failures say all there is to say.
constexpr int kMostFailedCases = 3;  // in each part
// A card that refuses less than this has been filled by another program.
constexpr std::uint64_t kPlausibleAllocation = std::uint64_t{4} << 30;
constexpr std::size_t kPrintedLinesShown = 4;

struct Run {
  Session session;
  Descriptor replies;
  Verdict verdict;
  Topic topic;  // of the failure that GoogleTest is about to report
  CaseOutcome if_skipped = CaseOutcome::kSkipped;
};

Run* present = nullptr;

const char* case_name() { return testing::UnitTest::GetInstance()->current_test_info()->name(); }

std::size_t part_of(const std::string& name) {
  const auto& parts = present->session.job().later_parts;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (std::count(parts[i].begin(), parts[i].end(), name) > 0) return i + 1;
  }
  return 0;
}

void send_verdict() { present->replies.write_all(verdict_to_json(present->verdict) + "\n"); }

class VerdictListener : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    Verdict& verdict = present->verdict;
    const testing::TestResult& result = *test.result();
    const CaseOutcome outcome = result.Failed()    ? CaseOutcome::kFailed
                                : result.Skipped() ? present->if_skipped
                                                   : CaseOutcome::kPassed;
    verdict.cases.push_back({test.name(), part_of(test.name()), outcome});
    present->if_skipped = CaseOutcome::kSkipped;
    for (int i = 0; i < result.total_part_count(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      std::string_view message = trim(part.message());
      if (message.starts_with("Failed\n")) message.remove_prefix(7);
      if (part.skipped()) verdict.cases.back().reason = message;
      if (!part.failed()) continue;
      verdict.failures.push_back({test.name(), present->topic, std::string(message)});
    }
  }
};

// So that a case's inputs do not depend on which cases ran before it.
std::uint64_t case_seed() {
  std::uint64_t seed = present->session.job().seed;
  for (const char letter : std::string_view(case_name())) seed = scramble(seed, letter);
  return seed;
}

// Failures in another of the later parts do not count: this one can still earn its points.
std::string reason_to_stop(int most_failed) {
  const Verdict& verdict = present->verdict;
  if (!verdict.machine_fault.empty()) return "the machine failed";
  if (!verdict.unsupported.empty()) return "the emulator cannot run this code";
  const auto counts = [](std::size_t part) { return part == 0 || part == part_of(case_name()); };
  for (const Failure& failure : verdict.failures) {
    if (failure.topic == "hang" && counts(part_of(failure.test))) return "an earlier case hung";
  }
  const auto failed = std::count_if(
      verdict.cases.begin(), verdict.cases.end(),
      [&](const auto& one) { return one.outcome == CaseOutcome::kFailed && counts(one.part); });
  return failed < most_failed ? ""
         : failed == 1        ? "an earlier case failed"
                              : "earlier cases failed";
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
  const std::uint64_t refused = device.session().take_refused_bytes();
  if (!device.session().job().emulated && refused > 0 && refused < kPlausibleAllocation) {
    throw Interrupted("the card has too little free memory. Is another program using it?");
  }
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

void run_case(void (*body)(Device&), bool is_large) {
  if (const std::string reason = reason_to_stop(is_large ? 1 : kMostFailedCases); !reason.empty()) {
    present->if_skipped = CaseOutcome::kNotRun;
    GTEST_SKIP() << reason;
  }
  present->verdict.now_running = case_name();
  if (is_large) send_verdict();
  present->session.take_refused_bytes();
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
  } catch (const std::logic_error& mistake) {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    present->verdict.machine_fault =
        fmt::format("{}:{}: this case has a mistake: {}", test.file(), test.line(), mistake.what());
    GTEST_SKIP() << mistake.what();
  } catch (const std::exception& fault) {
    present->verdict.machine_fault = fault.what();
    present->verdict.interrupted = dynamic_cast<const Interrupted*>(&fault) != nullptr;
    GTEST_SKIP() << fault.what();
  }
}

}  // namespace warplab

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  std::string request;
  for (const Descriptor input(0, "no input"); input.read_some(request);) {
  }
  Run run{Session(job_from_json(request)),
          {::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "no output"}};
  ::dup2(STDERR_FILENO, STDOUT_FILENO);  // what a lab's checks print is no verdict
  present = &run;
  if (::dlopen(run.session.job().cases.c_str(), RTLD_NOW) == nullptr) {
    run.verdict.machine_fault = std::string("the lab's checks cannot be loaded: ") + ::dlerror();
    send_verdict();
    return 0;
  }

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
  [[maybe_unused]] const int status = RUN_ALL_TESTS();  // the verdict says more

  if (run.verdict.cases.empty()) {
    run.verdict.machine_fault =
        fmt::format("the lab's checks have no case for {0}, such as CHECK_CASE({0}, small_sizes)",
                    run.session.job().task);
  }
  run.verdict.now_running.clear();
  send_verdict();
  return 0;
}
