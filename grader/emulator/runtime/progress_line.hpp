// Shows on a terminal how far a standalone program's launch has come, once the program has run for
// a while. The text stands after the cursor, and is gone before the program prints again.
#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "emulator/execution/launch.hpp"

namespace warplab::emulator {

class ProgressLine {
 public:
  // Does nothing unless stderr is a terminal.
  void show(const LaunchWatch& watch);
  void start_launch(const std::string& kernel, std::uint64_t blocks);
  void end_launch();

 private:
  void draw(const LaunchWatch& watch);

  std::mutex mutex_;
  std::string kernel_;
  std::uint64_t blocks_ = 0;  // 0 between launches
  std::uint64_t launches_ = 0;
  bool is_drawn_ = false;
  std::jthread drawer_;
};

}  // namespace warplab::emulator
