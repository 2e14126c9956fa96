// A time limit that does not run while this process is paused.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace warplab {

class Patience {
 public:
  explicit Patience(double seconds) : left_(seconds) {}

  // Ask several times a second: a longer silence is taken for a pause.
  bool has_run_out() {
    const Steady::time_point before = std::exchange(last_asked_, Steady::now());
    const double passed = std::chrono::duration<double>(last_asked_ - before).count();
    paused_ |= passed > kLongestSilence;
    left_ -= std::min(passed, kLongestSilence);
    return left_ < 0;
  }

  bool has_been_paused() {
    has_run_out();
    return paused_;
  }

 private:
  using Steady = std::chrono::steady_clock;
  static constexpr double kLongestSilence = 2;

  double left_;
  bool paused_ = false;
  Steady::time_point last_asked_ = Steady::now();
};

}  // namespace warplab
