#include "worker/watchdog.hpp"

#include <chrono>
#include <csignal>
#include <ctime>
#include <fstream>
#include <string>

#include "worker/protocol.hpp"

namespace warplab {
namespace {

constexpr std::chrono::duration<double> kBetweenLooks(0.1);
constexpr double kNoWork = 0.002;  // seconds between two looks

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// A thread that waits for a core or for the disk is in another state.
bool main_thread_is_asleep() {
  std::string status;
  std::getline(std::ifstream("/proc/self/stat"), status);
  return status.find(") S ") != std::string::npos;
}

}  // namespace

Watchdog::Watchdog() : thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void Watchdog::allow(double seconds) {
  const std::lock_guard lock(mutex_);
  allowed_ = seconds;
  used_ = 0;
}

void Watchdog::watch(const std::stop_token& stop) {
  for (double before = processor_seconds(); !stop.stop_requested();) {
    std::this_thread::sleep_for(kBetweenLooks);
    const double worked = processor_seconds() - before;
    before += worked;
    const bool slept = worked < kNoWork && main_thread_is_asleep();
    const std::lock_guard lock(mutex_);
    used_ += slept ? kBetweenLooks.count() : worked;
    if (allowed_ > 0 && used_ > allowed_) std::raise(kOutOfTimeSignal);
  }
}

}  // namespace warplab
