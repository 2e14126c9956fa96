#include "worker/stopwatch.hpp"

#include <algorithm>
#include <chrono>

#include "worker/account.hpp"
#include "worker/bytes.hpp"
#include "worker/code.hpp"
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
    const Usage before = account().usage;
    launch_kernel({.name = to_name("probe_read"),
                   .arguments = {reinterpret_cast<Address>(filler_.data()), bytes_ / 16},
                   .grid = {static_cast<std::uint32_t>(bytes_ / 16 / 256), 1},
                   .block = {256, 1}});
    account().usage = before;
  }

 private:
  static std::size_t filler_bytes() {
    int cache_bytes = 0;
    check(REAL(cudaDeviceGetAttribute)(&cache_bytes, cudaDevAttrL2CacheSize, 0));
    return std::max<std::size_t>(emulator::kFlushedCaches * cache_bytes, 64 << 20);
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

double host_seconds(const std::function<void()>& work) {
  host_process()->start_timing();
  work();
  return host_process()->stop_timing();
}

}  // namespace

double time_work(Clock clock, const std::function<void()>& work) {
  check(REAL(cudaDeviceSynchronize)());
  if (emulator::Control* emulator = emulator_control()) {
    emulator->start_estimate(clock == Clock::kDevice);
    if (clock == Clock::kHost) return host_seconds(work);
    work();
    return 0;
  }
  if (clock == Clock::kWall) return wall_seconds(work);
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
