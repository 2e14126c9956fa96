#include "classroom/run/answers.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <set>

#include "support/parallel.hpp"

namespace warplab {
namespace {

constexpr int kFaultsInARowToGiveUp = 50;
constexpr std::chrono::seconds kBetweenLogLines{15};

std::string time_left_text(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", seconds);
  if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::vector<DistinctAnswer> ungraded_answers(const ClassRecord& record, const ResultsFolder& folder,
                                             const Share& share) {
  std::vector<DistinctAnswer> answers;
  std::set<std::string_view> seen;
  // Student by student, so that the first minutes are a fair sample of the rest.
  for (std::size_t student = 0; student < record.students.size(); ++student) {
    for (std::size_t task = 0; task < record.tasks.size(); ++task) {
      const std::string& sources = record.students[student].answers.at(task).sources;
      if (sources.empty() || !seen.insert(sources).second) continue;
      const DistinctAnswer distinct{&record.tasks[task], sources};
      if (student % share.count == share.index &&
          !folder.is_finished(distinct, record.conditions)) {
        answers.push_back(distinct);
      }
    }
  }
  return answers;
}

void grade_answers(const std::vector<DistinctAnswer>& answers, const Conditions& conditions,
                   const ResultsFolder& folder, const GradeTask& grade, std::size_t threads) {
  Countdown countdown(answers.size());
  std::atomic<std::size_t> finished = 0;
  std::atomic<int> faults_in_a_row = 0;
  for_each_in_parallel(answers.size(), threads, [&](std::size_t index) {
    const DistinctAnswer& distinct = answers[index];
    const TaskResult result = grade(*distinct.task, folder.work(distinct));
    folder.keep_result(distinct, conditions, result);
    countdown.show(++finished);
    if (result.status != Status::kUngraded || !result.review.empty()) {
      faults_in_a_row = 0;
    } else if (++faults_in_a_row >= kFaultsInARowToGiveUp && finished < answers.size()) {
      throw std::runtime_error("the machine fails on every task: " + result.explanation);
    }
  });
}

Countdown::~Countdown() {
  if (::isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
}

void Countdown::show(std::size_t finished) {
  const std::lock_guard lock(mutex_);
  const bool terminal = ::isatty(STDERR_FILENO) != 0;
  const Clock::time_point now = Clock::now();
  if (finished == 0 || finished >= total_ || (!terminal && now < next_line_)) return;
  next_line_ = now + kBetweenLogLines;
  const double each = std::chrono::duration<double>(now - start_).count() / finished;
  fmt::print(stderr, "{}Graded {} of {} answers, about {} left{}", terminal ? "\r\033[K" : "",
             finished, total_, time_left_text(each * (total_ - finished)), terminal ? "" : "\n");
}

}  // namespace warplab
