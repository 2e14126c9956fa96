#include "emulator/runtime/host_faults.hpp"

#include <csignal>
#include <cstdio>

#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {
namespace {

struct sigaction earlier_fault_action;

std::optional<Finding> explain_host_fault(const DeviceMemory& memory, Address address) {
  if (!kDeviceWindow.holds(address)) return memory.check_range(address, 1, "host code touches");
  const Allocation* allocation = memory.nearest(address);
  return Finding{
      .kind = "host-pointer",
      .message = "host code follows a device pointer" +
                 (allocation != nullptr ? " to " + memory.describe(*allocation, address) : ""),
      .cause =
          "Only kernels can use what cudaMalloc returned: copy it with cudaMemcpy first, and "
          "release it with cudaFree."};
}

// Not async-signal-safe, but the fault is this thread's own and the process is about to die.
void on_host_fault(int signal, siginfo_t* info, void*) {
  sigaction(signal, &earlier_fault_action, nullptr);
  Runtime& runtime = Runtime::instance();
  const std::unique_lock lock(runtime.mutex, std::try_to_lock);
  if (lock) {
    if (const auto finding = explain_host_fault(runtime.memory(), address_of(info->si_addr))) {
      runtime.reporter.report_at(runtime.sites.capture(), *finding);
      std::fflush(stdout);
    }
    runtime.reporter.flush();
  }
  raise(signal);
}

}  // namespace

void install_host_fault_handler() {
  struct sigaction action {};
  action.sa_sigaction = on_host_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlier_fault_action);
}

}  // namespace warplab::emulator
