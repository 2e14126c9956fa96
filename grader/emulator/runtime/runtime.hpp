// The state behind the replacement CUDA runtime, and the frame around each of its calls.
// All work is done when it is queued, which is an order that streams allow. Only what a program
// can tell apart waits for a synchronization: device printf, and the error of a kernel that failed.
#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "emulator/device.hpp"
#include "emulator/runtime/api_failure.hpp"
#include "emulator/runtime/host_sites.hpp"
#include "emulator/runtime/registry.hpp"
#include "emulator/runtime/reporter.hpp"
#include "emulator/runtime/stream_order.hpp"
#include "emulator/runtime/unawaited_writes.hpp"

namespace warplab::emulator {

class ApiCall;

// Captured work, to be done in the stream that its graph is launched in.
using GraphStep = std::function<void(ApiCall&, cudaStream_t)>;
using Graph = std::vector<GraphStep>;

struct Stream {
  unsigned flags = 0;
  int priority = 0;
  std::shared_ptr<Graph> capture;  // where its work goes instead of being done

  bool is_blocking() const { return flags != cudaStreamNonBlocking; }
};

struct Event {
  unsigned flags = 0;
  std::optional<std::chrono::steady_clock::time_point> recorded_at;
  StreamOrder::Progress progress;
  std::shared_ptr<Graph> capture;  // of the stream that it was last recorded in
};

// What cudaDeviceReset discards.
struct Context {
  std::map<cudaStream_t, Stream> streams{
      {nullptr, {}}, {cudaStreamLegacy, {}}, {cudaStreamPerThread, {}}};
  std::map<cudaEvent_t, Event> events;
  std::map<const void*, std::shared_ptr<const Graph>> graphs;  // executable ones too
  StreamOrder order;
  std::map<cudaLimit, std::size_t> limits{{cudaLimitStackSize, 1024},
                                          {cudaLimitPrintfFifoSize, 8 << 20},
                                          {cudaLimitMallocHeapSize, kDefaultHeapBytes},
                                          {cudaLimitMaxL2FetchGranularity, 64},
                                          {cudaLimitPersistingL2CacheSize, 0}};
  cudaFuncCache cache_config = cudaFuncCachePreferNone;
  unsigned flags = 0;
  cudaError_t pending_fault = cudaSuccess;  // of a kernel that nobody has waited for yet
  cudaError_t sticky_error = cudaSuccess;   // from then on, what every call returns
};

class Runtime {
 public:
  // Never destroyed, because the destructors of a program's globals still free device memory.
  static Runtime& instance();

  DeviceMemory& memory() { return device.memory(); }
  bool has_stream(cudaStream_t handle) const { return context.streams.contains(handle); }
  // Throws ApiFailure unless the stream exists.
  Stream& stream(cudaStream_t handle);
  // Also throws Refusal if the stream is being captured.
  void require_uncaptured(cudaStream_t handle, const char* call);
  // False while no race between streams is possible, or none is looked for.
  bool tracks_stream_order() const;
  // Reports a race with work that other streams have queued.
  void note_queued(cudaStream_t handle, Footprint footprint);
  template <class Handle>
  Handle new_handle() {
    return reinterpret_cast<Handle>(last_handle_ += 16);
  }

  // Records a finished launch, whose output and fault then wait for `synchronize`.
  void finish_launch(const LaunchResult& launch, HostSite site);
  // Throws the fault of a kernel that has failed.
  void synchronize();
  void flush_device_output();
  void report_leaks();
  // Ends a standalone program: whatever it went on to print would be wrong.
  void refuse(const std::string& feature, HostSite site);

  std::recursive_timed_mutex mutex;
  HostSites sites;
  Reporter reporter{sites};
  Device device{[this](HostSite site) { return sites.line_of(site); }};
  Registry registry{device};
  Context context;
  UnawaitedWrites unawaited;
  Launch launch_defaults;  // the worker's choice of schedule, sampling and work limit
  const bool in_worker;
  std::chrono::steady_clock::duration time_in_calls{};
  int calls_under_way = 0;

  static thread_local cudaError_t last_error;

 private:
  Runtime();
  void end_program(int exit_status);
  void stop_unless_in_worker(int exit_status);

  std::uintptr_t last_handle_ = 0x1000;
  std::string device_output_;
  std::string device_errors_;
  HostSite unflushed_printf_at_ = 0;
};

class ApiCall {
 public:
  explicit ApiCall(const char* call_name) : name(call_name) {
    if (runtime.calls_under_way++ == 0) start_ = std::chrono::steady_clock::now();
  }
  ~ApiCall() {
    if (--runtime.calls_under_way == 0)
      runtime.time_in_calls += std::chrono::steady_clock::now() - start_;
  }

  // 0 when the grading worker made the call, and not the user's code.
  HostSite site();
  // Where the call's work is counted; the worker's own is not.
  ApiCounts& counts();
  // Reports a mistake that is one whether or not the program looks at the status, and fails.
  [[noreturn]] void fail(Finding finding, cudaError_t status);
  // The status for the exception being handled, with all that follows from it recorded.
  cudaError_t handle_exception();

  Runtime& runtime = Runtime::instance();
  const char* const name;

 private:
  std::scoped_lock<std::recursive_timed_mutex> lock_{runtime.mutex};
  std::chrono::steady_clock::time_point start_;
  std::optional<HostSite> site_;
  ApiCounts uncounted_;
};

// Runs the body of a call that works even after a kernel has failed.
template <class Body>
cudaError_t query_call(const char* name, Body&& body) {
  ApiCall call(name);
  try {
    body(call);
    return cudaSuccess;
  } catch (...) {
    return call.handle_exception();
  }
}

// Runs the body of a call that needs a healthy context.
template <class Body>
cudaError_t api_call(const char* name, Body&& body) {
  return query_call(name, [&](ApiCall& call) {
    if (call.runtime.context.sticky_error != cudaSuccess) call.runtime.synchronize();
    body(call);
  });
}

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }

}  // namespace warplab::emulator
