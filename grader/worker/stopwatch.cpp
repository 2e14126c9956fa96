#include "worker/stopwatch.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "worker/bytes.hpp"
#include "worker/code.hpp"
#include "worker/ledger.hpp"
#include "worker/runtime.hpp"

namespace warplab {
namespace {

// Draining an idle device takes a few microseconds. More means work that the events missed.
constexpr double kIdleDrainSeconds = 30e-6;

class Event {
 public:
  Event() { check(REAL(cudaEventCreate)(&event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { REAL(cudaEventDestroy)(event_); }

  void record() const { check(REAL(cudaEventRecord)(event_, nullptr)); }

  double seconds_since(const Event& start) const {
    check(REAL(cudaEventSynchronize)(event_));
    float milliseconds = 0;
    check(REAL(cudaEventElapsedTime)(&milliseconds, start.event_, event_));
    return milliseconds * 1e-3;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

// Empties L2 by reading, which leaves no dirty lines for the timed work to write back. It also
// keeps the stream busy while that work is queued, so the host's launch time is not counted.
class CacheFlusher {
 public:
  CacheFlusher() { check(REAL(cudaMemset)(filler_.data(), 0, bytes_)); }

  void enqueue() const {
    const Usage before = ledger().usage;
    launch_kernel({.name = to_name("probe_read"),
                   .arguments = {reinterpret_cast<Address>(filler_.data()), bytes_ / 16},
                   .grid = {static_cast<std::uint32_t>(bytes_ / 16 / 256), 1},
                   .block = {256, 1}});
    ledger().usage = before;
  }

 private:
  static std::size_t filler_bytes() {
    int cache_bytes = 0;
    check(REAL(cudaDeviceGetAttribute)(&cache_bytes, cudaDevAttrL2CacheSize, 0));
    return std::max<std::size_t>(8UL * cache_bytes, 64 << 20);
  }

  std::size_t bytes_ = filler_bytes();
  DeviceBytes filler_{bytes_};
};

// Lines set aside as persisting would outlast the flush.
void forbid_persisting_cache() {
  int most_bytes = 0;
  check(REAL(cudaDeviceGetAttribute)(&most_bytes, cudaDevAttrMaxPersistingL2CacheSize, 0));
  std::size_t bytes = 0;
  if (most_bytes > 0) check(REAL(cudaDeviceGetLimit)(&bytes, cudaLimitPersistingL2CacheSize));
  if (bytes > 0) check(REAL(cudaDeviceSetLimit)(cudaLimitPersistingL2CacheSize, 0));
}

double wall_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  check(REAL(cudaDeviceSynchronize)());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct ThreadTimes {
  ThreadTimes() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    running = static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
    rusage usage{};
    ::getrusage(RUSAGE_THREAD, &usage);
    sleeps = usage.ru_nvcsw;
    tell_emulator("warplab_ask_time_in_calls", &in_runtime);
  }

  double running = 0;
  double in_runtime = 0;
  long sleeps = 0;
};

double host_seconds(const std::function<void()>& work) {
  const ThreadTimes before;
  const double passed = wall_seconds(work);
  const ThreadTimes after;
  const double outside = std::max(0.0, passed - (after.in_runtime - before.in_runtime));
  if (after.sleeps != before.sleeps) return outside;
  // Code that never slept was off its core only because the machine is busy.
  return outside * std::min(1.0, (after.running - before.running) / passed);
}

}  // namespace

double time_work(Clock clock, const std::function<void()>& work) {
  check(REAL(cudaDeviceSynchronize)());
  if (clock == Clock::kWall) return wall_seconds(work);
  if (clock == Clock::kHost) return host_seconds(work);
  static const CacheFlusher flusher;
  forbid_persisting_cache();
  const Event start;
  const Event stop;
  flusher.enqueue();
  start.record();
  work();
  stop.record();
  const double seconds = stop.seconds_since(start);
  const double straggling = wall_seconds([] {});
  return straggling > kIdleDrainSeconds ? seconds + straggling : seconds;
}

}  // namespace warplab
