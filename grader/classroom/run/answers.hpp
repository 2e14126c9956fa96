// Doing what a class run has not done yet.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "classroom/run/results_folder.hpp"

namespace warplab {

// The part of the answers that one of several machines takes.
struct Share {
  std::size_t index = 0;
  std::size_t count = 1;
};

std::vector<DistinctAnswer> ungraded_answers(const ClassRecord& record, const ResultsFolder& folder,
                                             const Share& share = {});

using GradeTask = std::function<TaskResult(const GradedTask&, const fs::path& work)>;

// Keeps each result as it comes. Gives up when the machine fails one answer after another.
void grade_answers(const std::vector<DistinctAnswer>& answers, const Conditions& conditions,
                   const ResultsFolder& folder, const GradeTask& grade, std::size_t threads);

// "Graded 12 of 330, about 9 min left" on stderr: redrawn on a terminal, now and then in a log.
class Countdown {
 public:
  explicit Countdown(std::size_t total) : total_(total) {}
  Countdown(const Countdown&) = delete;
  Countdown& operator=(const Countdown&) = delete;
  ~Countdown();

  void show(std::size_t finished);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_line_ = start_ + std::chrono::seconds(5);
  std::mutex mutex_;
};

}  // namespace warplab
