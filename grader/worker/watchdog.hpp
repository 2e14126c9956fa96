// Ends the worker, with kOutOfTimeSignal, when a request has used up its time. That is processor
// time, and time that the call spends asleep. A busy machine or a paused process adds nothing.
#pragma once

#include <mutex>
#include <thread>

namespace warplab {

class Watchdog {
 public:
  // Watches the thread that makes it, which must be the main one.
  Watchdog();

  // Starts counting anew. 0 is no limit.
  void allow(double seconds);

 private:
  void watch(const std::stop_token& stop);

  std::mutex mutex_;
  double allowed_ = 0;
  double used_ = 0;
  std::jthread thread_;
};

}  // namespace warplab
