#include "emulator/runtime/progress_line.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

namespace warplab::emulator {

void ProgressLine::show(const LaunchWatch& watch) {
  using namespace std::chrono_literals;
  if (::isatty(STDERR_FILENO) == 0) return;
  drawer_ = std::jthread([this, &watch](const std::stop_token& stop) {
    for (std::this_thread::sleep_for(2s); !stop.stop_requested();
         std::this_thread::sleep_for(250ms))
      draw(watch);
  });
}

void ProgressLine::start_launch(const std::string& kernel, std::uint64_t blocks) {
  const std::lock_guard lock(mutex_);
  kernel_ = is_library_kernel(kernel) ? "Thrust or CUB" : kernel;
  blocks_ = blocks;
  ++launches_;
}

void ProgressLine::end_launch() {
  const std::lock_guard lock(mutex_);
  blocks_ = 0;
  if (std::exchange(is_drawn_, false)) std::fputs("\x1b[K", stderr);
}

void ProgressLine::draw(const LaunchWatch& watch) {
  constexpr std::size_t kLongestName = 24;
  const std::lock_guard lock(mutex_);
  if (blocks_ == 0) return;
  // It saves the cursor and turns wrapping off, and undoes both.
  fmt::print(stderr,
             "\x1b"
             "7\x1b[?7l[launch {}, {}: {}% of the blocks; Ctrl-C stops]\x1b[K\x1b[?7h\x1b"
             "8",
             launches_, kernel_.substr(0, kLongestName), 100 * watch.blocks_done / blocks_);
  is_drawn_ = true;
}

}  // namespace warplab::emulator
