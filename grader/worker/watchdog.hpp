// Ends the worker, with kOutOfTimeSignal, when a request has used up its time. That is processor
// time, and time that the call spends asleep. A busy machine or a paused process adds nothing.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <thread>
#include <vector>

namespace warplab {

double processor_seconds_of(pid_t process);
// Of its main thread. One that waits for a core or for the disk is not.
bool is_asleep(pid_t process);

class Watchdog {
 public:
  explicit Watchdog(std::vector<pid_t> processes);

  // Starts counting anew. 0 is no limit.
  void allow(double seconds);

 private:
  void watch(const std::stop_token& stop);

  std::vector<pid_t> processes_;
  std::mutex mutex_;
  double allowed_ = 0;
  double used_ = 0;
  std::jthread thread_;
};

}  // namespace warplab
