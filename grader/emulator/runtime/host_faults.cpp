#include "emulator/runtime/host_faults.hpp"

#include <csignal>
#include <cstdio>

#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {
namespace {

struct sigaction earlier_fault_action;

std::optional<Finding> explain_host_fault(const DeviceMemory& memory, Address address) {
  // Where free and delete look for the size of a block.
  const Allocation* released = memory.find(address + sizeof(std::size_t));
  if (released != nullptr && released->base == address + sizeof(std::size_t)) {
    return Finding{
        .kind = "host-pointer",
        .message =
            "host code frees CUDA memory as if it came from malloc or new, or reads just "
            "before it",
        .cause =
            "What cudaMalloc and cudaMallocManaged returned goes to cudaFree, and pinned "
            "memory to cudaFreeHost."};
  }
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

// True when the fault was UnawaitedWrites' own doing, and the access can now go ahead.
bool resolve_unawaited(Runtime& runtime, Address address) {
  const Allocation* allocation = runtime.memory().find(address);
  if (allocation == nullptr || !allocation->live || !host_can_access(allocation->kind) ||
      allocation->kind == MemoryKind::kRegistered) {
    return false;
  }
  if (const HostSite writer = runtime.unawaited.writer_of(address)) {
    runtime.reporter.report_at(
        runtime.sites.capture(),
        {.kind = "race",
         .message = "host code touches " + runtime.memory().describe(*allocation, address) +
                    " while the device may still be writing it",
         .cause = "Launches and asynchronous copies return at once: call cudaDeviceSynchronize or "
                  "cudaStreamSynchronize before using their results.",
         .other = runtime.sites.line_of(writer)});
  }
  runtime.unawaited.clear();
  return true;
}

// Not async-signal-safe in general, but the fault is this thread's own, at a plain memory access.
void on_host_fault(int signal, siginfo_t* info, void*) {
  Runtime& runtime = Runtime::instance();
  const Address address = address_of(info->si_addr);
  // Not for ever: the holder may be waiting for this very thread.
  const std::unique_lock lock(runtime.mutex, std::chrono::seconds(30));
  if (lock && resolve_unawaited(runtime, address)) return;
  sigaction(signal, &earlier_fault_action, nullptr);
  if (lock) {
    if (const auto finding = explain_host_fault(runtime.memory(), address)) {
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
