// The state behind the replacement CUDA runtime, and the frame around each of its calls.
// All work is done when it is queued, which is an order that streams allow. The record of order
// says what a card would have been free to do otherwise. Device printf, and the error of a kernel
// that failed, wait for a synchronization.
#pragma once

#include <optional>
#include <string>

#include "emulator/launch/gpu.hpp"
#include "emulator/runtime/api_failure.hpp"
#include "emulator/runtime/context.hpp"
#include "emulator/runtime/given_buffers.hpp"
#include "emulator/runtime/host_sites.hpp"
#include "emulator/runtime/progress_line.hpp"
#include "emulator/runtime/registry.hpp"
#include "emulator/runtime/reporter.hpp"
#include "estimate/timeline.hpp"

namespace warplab::emulator {

class Runtime {
 public:
  static Runtime& instance();

  DeviceMemory& memory() { return gpu.memory(); }
  // Throws ApiFailure unless the stream exists.
  Stream& stream(cudaStream_t handle);
  template <class Handle>
  Handle new_handle() {
    return reinterpret_cast<Handle>(last_handle_ += 16);
  }
  // "byte 4 of a 64-byte buffer (allocated at a.cu:3)"
  std::string describe(Address address);

  // A standalone program may work for long, and can be watched and interrupted.
  void serve_standalone_program();
  // Records a finished launch, whose output and fault then wait for `synchronize`.
  void finish_launch(const LaunchResult& launch, HostSite site);
  // Tells the program which of its memory the operation uses, until the host has waited for it.
  void keep_host_off(const Operation& operation);
  void wait_for(const Progress& point);
  void flush_device_output();
  // Throws the fault of a kernel that has failed.
  void deliver_fault();
  // The three above, as a call that blocks does them.
  void synchronize(const Progress& point);
  void report_leaks();
  void report_estimate();
  // Ends a standalone program: whatever it went on to print would be wrong.
  void refuse(const std::string& feature, HostSite site);
  void end_program(bool succeeded);

  HostSites sites;
  Reporter reporter{sites};
  ProgramLink program{[this](HostSite site) { return sites.line_of(site); }};
  Gpu gpu{program};
  GivenBuffers given{gpu.memory().shared_file(), program};
  Registry registry{gpu, program};
  Context context;
  estimate::Timeline timeline;
  Launch launch_defaults;  // the worker's choice of schedule, sampling and work limit
  LaunchWatch watch;
  ProgressLine progress_line;
  bool is_task = true;
  bool can_make_streams = false;  // if not, the bytes that work touches on the device need no list
  cudaError_t last_error = cudaSuccess;

 private:
  void stop_standalone_program(int exit_status);

  std::uintptr_t last_handle_ = 0x1000;
  std::string device_output_;
  std::string device_errors_;
  HostSite unflushed_printf_at_ = 0;
};

class ApiCall {
 public:
  explicit ApiCall(const char* call_name) : name(call_name) {}

  // 0 when the worker made the call, and not the user's code.
  HostSite site() const { return runtime.program.caller; }
  // Where the call's work is counted; the worker's own is not.
  ApiCounts& counts() { return site() == 0 ? uncounted_ : runtime.reporter.counts(); }
  // Reports a mistake that is one whether or not the program looks at the status, and fails.
  [[noreturn]] void fail(Finding finding, cudaError_t status);
  // The status for the exception being handled, with all that follows from it recorded.
  cudaError_t handle_exception();

  Runtime& runtime = Runtime::instance();
  const char* const name;
  bool launches_graph = false;  // whose nodes are all queued together

 private:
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
    if (call.runtime.context.sticky_error != cudaSuccess) call.runtime.deliver_fault();
    body(call);
  });
}

Address address_of(const auto* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }

}  // namespace warplab::emulator
