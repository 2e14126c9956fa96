#include "worker/watchdog.hpp"

#include <algorithm>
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

}  // namespace

double processor_seconds_of(pid_t process) {
  clockid_t clock{};
  timespec used{};
  if (::clock_getcpuclockid(process, &clock) == 0) ::clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

// The state follows the program's name, which may hold anything.
bool is_asleep(pid_t process) {
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status, '\0');
  return status.substr(status.rfind(')') + 1).starts_with(" S");
}

Watchdog::Watchdog(std::vector<pid_t> processes)
    : processes_(std::move(processes)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void Watchdog::allow(double seconds) {
  const std::lock_guard lock(mutex_);
  allowed_ = seconds;
  used_ = 0;
}

void Watchdog::watch(const std::stop_token& stop) {
  const auto processor_seconds = [&] {
    double seconds = 0;
    for (const pid_t process : processes_) seconds += processor_seconds_of(process);
    return seconds;
  };
  for (double before = processor_seconds(); !stop.stop_requested();) {
    std::this_thread::sleep_for(kBetweenLooks);
    const double worked = processor_seconds() - before;
    before += worked;
    const bool slept = worked < kNoWork && std::ranges::all_of(processes_, is_asleep);
    const std::lock_guard lock(mutex_);
    used_ += slept ? kBetweenLooks.count() : worked;
    if (allowed_ > 0 && used_ > allowed_) std::raise(kOutOfTimeSignal);
  }
}

}  // namespace warplab
