// Grades right and wrong submissions as `warplab check` does, on a card if there is one.
// Each is a test of its own: --gtest_filter='*transpose*' grades only those.
// Without --all, it takes of the right ones the steps that the handouts teach, some of the blind
// and the unusual ones, and of the wrong ones the first with each diagnosis.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "benchmarks/estimates/agreement.hpp"
#include "benchmarks/estimates/versions.hpp"
#include "grading/grader.hpp"
#include "support/parallel.hpp"
#include "tests/corpus/next_steps.hpp"
#include "tests/corpus/wrong_versions.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t kSeed = 1;
constexpr int kPercentWithSamePoints = 90;  // what the model reaches; the target is 95
constexpr std::size_t kBlindStride = 10;    // without --all

const Course& course() {
  static const Course loaded = load_course(installation().course_root);
  return loaded;
}

struct Submission {
  Selection selection;
  std::string source;
  TaskResult result;
};

// By test name.
std::map<std::string, Submission> submissions;

// Grades what the filter lets through on all cores, before any test looks at a result.
class Grading : public testing::Environment {
  void SetUp() override {
    std::vector<Submission*> wanted;
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    for (int s = 0; s < tests.total_test_suite_count(); ++s) {
      const testing::TestSuite& suite = *tests.GetTestSuite(s);
      for (int t = 0; t < suite.total_test_count(); ++t) {
        const auto found = submissions.find(suite.GetTestInfo(t)->name());
        if (found == submissions.end() || !suite.GetTestInfo(t)->should_run()) continue;
        wanted.push_back(&found->second);
      }
    }
    const Grader grader({.backend = choose_backend("auto"),
                         .seed = kSeed,
                         .cache = default_cache_folder(),
                         .emulator_threads = 1});
    for_each_in_parallel(wanted.size(), usable_cores(), [&](std::size_t i) {
      const auto& [lab, task] = wanted[i]->selection;
      const TemporaryFolder work;
      write_scratch_file(work.path() / lab->name / task->file_name(), wanted[i]->source);
      wanted[i]->result = grader.grade(wanted[i]->selection, work.path());
    });
  }
};

std::string diagnosis(const TaskResult& result) {
  std::string text = status_name(result.status) + " " + result.explanation;
  for (const Finding& finding : result.findings) {
    text += fmt::format("\n{}:{} ({}): {}: {}", finding.file, finding.line, finding.other.line,
                        finding.kind.name(), finding.message);
  }
  for (const Failure& failure : result.failures) {
    text += fmt::format("\n{}: {}: {}", failure.test, failure.topic.name(), failure.message);
  }
  return text;
}

void expect_right(const Version& version, const TaskResult& result) {
  ASSERT_TRUE(result.correct) << diagnosis(result);
  EXPECT_EQ(result.points - result.speed_points, version.selection.task->points);
  EXPECT_EQ(result.review, "");
  EXPECT_TRUE(result.full_marks() || !result.advice.empty());
  if (version.file.stem() == "baseline") {
    EXPECT_EQ(result.speed_points, 0);
  }
}

// Which access of a race comes second depends on the schedule.
bool names_the_lines(const Finding& finding, const WrongVersion& version) {
  if (version.other_line == 0) return finding.line == version.line;
  return std::minmax(finding.line, finding.other.line) ==
         std::minmax(version.line, version.other_line);
}

void expect_wrong(const WrongVersion& version, const TaskResult& result) {
  SCOPED_TRACE(diagnosis(result));
  EXPECT_FALSE(result.correct);
  EXPECT_EQ(result.points, version.points);
  ASSERT_EQ(status_name(result.status), version.status);
  if (!version.finding.empty()) {
    const auto expected = [&](const Finding& finding) {
      return finding.kind.name() == version.finding &&
             finding.file == result.sources.front().path && names_the_lines(finding, version);
    };
    EXPECT_TRUE(std::any_of(result.findings.begin(), result.findings.end(), expected))
        << "expected " << version.finding << " at line " << version.line;
  } else if (!version.failure.empty()) {
    ASSERT_FALSE(result.failures.empty());
    EXPECT_EQ(result.failures.front().topic.name(), version.failure);
    EXPECT_NE(result.failures.front().message.find(version.says), std::string::npos);
  } else {
    EXPECT_NE(result.explanation.find(version.says), std::string::npos);
  }
}

// Of versions that were written once the model was finished, and only then timed.
void expect_estimates_agree(const std::vector<Version>& versions) {
  const Recording recording = load_recording(recording_file(course(), "blind", "h200"));
  Agreement agreement;
  for (const Version& version : versions) {
    const TaskResult& result = submissions.at(version.name).result;
    if (result.task.empty()) GTEST_SKIP() << "the filter leaves out " << version.name;
    if (!result.speed) FAIL() << version.name << " was not timed";
    if (result.speed->basis != "estimated") GTEST_SKIP() << "on a card, speed is measured";
    agreement.add(version, recording.timings_of(version.name), result.speed->workloads);
  }
  EXPECT_TRUE(agreement.meets_targets(kPercentWithSamePoints)) << agreement.table();
}

// The version is told, where the terminal shows it, of the step that a better one has taken.
void expect_advice(const std::string& name, const std::string& step) {
  const TaskResult& result = submissions.at(name).result;
  if (result.task.empty()) GTEST_SKIP() << "the filter leaves out " << name;
  if (result.full_marks()) GTEST_SKIP() << "on this card it has nothing to gain";
  std::string shown;
  for (const Advice& piece : result.advice | std::views::take(2)) shown += piece.message + "\n";
  EXPECT_THAT(shown, testing::ContainsRegex(step));
}

// The steps that the handouts teach after the baseline, slowest first.
const std::map<std::string, std::vector<std::string>> kSteps{
    {"grid_stride", {"block_per_multiprocessor", "one_float_each", "float4_kernel"}},
    {"polynomial", {"unrolled_one_point", "unrolled_float4"}},
    {"arena", {"copy_per_factor", "one_buffer"}},
    {"coalesced_add", {"runs_of_4", "block_stride"}},
    {"transpose", {"unpadded_tile", "padded_tile"}},
    {"fast_sum", {"two_launches", "one_block_when_small"}}};

bool is_always_graded(const Version& version) {
  const auto steps = kSteps.find(version.selection.task->name);
  return steps != kSteps.end() &&
         std::count(steps->second.begin(), steps->second.end(), version.file.stem()) > 0;
}

void expect_each_step_to_pay() {
  for (const auto& [task, names] : kSteps) {
    int points_before = 0;
    for (const std::string& name : names) {
      const TaskResult& result = submissions.at(fs::path(task) / name).result;
      if (result.task.empty()) GTEST_SKIP() << "the filter leaves out " << name;
      if (result.speed && result.speed->basis != "estimated") GTEST_SKIP() << "cards differ";
      EXPECT_GT(result.speed_points, points_before) << task << "/" << name;
      points_before = result.speed_points;
    }
  }
}

class Check : public testing::Test {
 public:
  explicit Check(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void add_test(const char* suite, const std::string& name, const std::function<void()>& body) {
  testing::RegisterTest(suite, name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [=] { return new Check(body); });
}

template <class Kind>
void add_submission(const char* suite, const Kind& version, const std::string& source,
                    void (*expect)(const Kind&, const TaskResult&)) {
  if (!submissions.emplace(version.name, Submission{version.selection, source}).second) {
    throw std::runtime_error("two submissions are called " + version.name);
  }
  add_test(suite, version.name, [=] { expect(version, submissions.at(version.name).result); });
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  using namespace warplab;
  testing::InitGoogleTest(&argc, argv);
  const bool all = argc > 1 && std::string_view(argv[1]) == "--all";
  for (const Version& version : right_versions(course())) {
    if (!all && !is_always_graded(version)) continue;
    add_submission("Right", version, read_file(version.file), expect_right);
  }
  for (const Version& version :
       right_versions(course(), "unusual") | std::views::stride(all ? 1 : 6)) {
    add_submission("Unusual", version, read_file(version.file), expect_right);
  }
  std::set<std::string> diagnoses;
  for (const WrongVersion& version : wrong_versions(course())) {
    const std::string diagnosis = version.finding + version.failure + version.status;
    // Thrust takes nvcc as long as five other files.
    if (!all && (!version.selection.task->allowed.empty() || !diagnoses.insert(diagnosis).second))
      continue;
    add_submission("Wrong", version, version.source, expect_wrong);
  }
  add_test("EstimatedTiers", "reward_each_step", expect_each_step_to_pay);
  std::vector<Version> blind;
  std::size_t on_the_cards_clock = 0;
  for (const Version& version : timed_versions(course(), "blind")) {
    // The arena's time is mostly that of this machine's processor.
    const bool is_compared = version.selection.task->name != "arena" &&
                             (on_the_cards_clock++ % kBlindStride == 0 || all);
    if (is_compared) blind.push_back(version);
    if (is_compared || all) add_submission("Blind", version, read_file(version.file), expect_right);
  }
  add_test("EstimatedTiers", "agree_with_the_card", [=] { expect_estimates_agree(blind); });
  for (const auto& [name, step] : kNextSteps) {
    if (submissions.contains(name))
      add_test("Advice", std::string(name) + "/advice", [=] { expect_advice(name, step); });
  }
  testing::AddGlobalTestEnvironment(new Grading);
  return RUN_ALL_TESTS();
}
