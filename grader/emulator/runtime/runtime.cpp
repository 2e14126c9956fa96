#include "emulator/runtime/runtime.hpp"

#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "emulator/memory/wording.hpp"
#include "support/process.hpp"

namespace warplab::emulator {
namespace {

// A card's buffer is limited too, and an endless printf must not take all memory.
constexpr std::size_t kMostBufferedOutput = std::size_t{64} << 20;

cudaError_t status_of(Fault fault) {
  switch (fault) {
    case Fault::kNone:
      return cudaSuccess;
    case Fault::kIllegalAddress:
      return cudaErrorIllegalAddress;
    case Fault::kMisalignedAddress:
      return cudaErrorMisalignedAddress;
    case Fault::kAssert:
      return cudaErrorAssert;
    case Fault::kHang:
      return cudaErrorLaunchTimeout;
    case Fault::kUnsupported:
      return cudaErrorNotSupported;
    default:
      return cudaErrorLaunchFailure;
  }
}

bool must_be_freed(const Allocation& allocation) {
  return allocation.allocated_at != 0 &&
         (allocation.kind == MemoryKind::kDevice || allocation.kind == MemoryKind::kManaged ||
          allocation.kind == MemoryKind::kPinned);
}

}  // namespace

// Never destroyed: freeing gigabytes piece by piece would only delay the exit.
Runtime& Runtime::instance() {
  static Runtime& runtime = *new Runtime;
  return runtime;
}

Stream& Runtime::stream(cudaStream_t handle) {
  const auto entry = context.streams.find(handle);
  require(entry != context.streams.end(), cudaErrorInvalidResourceHandle,
          "The stream was never created, or is already destroyed.");
  return entry->second;
}

std::string Runtime::describe(Address address) {
  const Allocation* allocation = memory().find(address);
  return allocation != nullptr ? memory().describe(*allocation, address)
                               : fmt::format("address {:#x}", address);
}

void Runtime::keep_host_off(const Operation& operation) {
  for (const Use& use : operation.uses) {
    const Allocation* allocation = memory().find(use.ranges.front().base);
    if (allocation == nullptr || !allocation->live || !host_can_access(allocation->kind) ||
        !Order::binds_host(operation, use))
      continue;
    for (const Window range : use.ranges) program.mark_busy(range, use.kind != Use::kRead);
  }
}

void Runtime::wait_for(const Progress& point) {
  if (const double end = context.order.end_of(point); end > timeline.host_time()) {
    timeline.wait_until(end);
    if (program.caller != 0)
      timeline.spend_on_host("launches", program.caller, estimate::emulated_card().wait_seconds);
  }
  if (!context.order.wait_on_host(point) || !program.has_busy_memory()) return;
  program.forget_busy();
  context.order.for_each_unawaited([&](const Operation& operation) { keep_host_off(operation); });
}

void Runtime::serve_standalone_program() {
  is_task = false;
  launch_defaults.allows_long_work = launch_defaults.may_be_reused = launch_defaults.is_estimated =
      true;
  launch_defaults.watch = &watch;
  progress_line.show(watch);
}

void Runtime::finish_launch(const LaunchResult& launch, HostSite site) {
  const auto report_with_line = [&](auto event) {
    if (event.line == 0) {
      const SourceLine launched_at = sites.line_of(site);
      event.file = launched_at.file;
      event.line = launched_at.line;
    }
    reporter.report(event);
  };
  const bool sampled = launch_defaults.sample_work != 0;
  if (launch.leaped || (sampled && launch.fault == Fault::kHang)) reporter.note_work_left_out();
  for (const Finding& finding : launch.findings) report_with_line(finding);
  if (sampled) reporter.note_work_left_out();
  for (const Unsupported& unsupported : launch.unsupported) report_with_line(unsupported);
  if (launch.fault != Fault::kInterrupted) reporter.report(launch.run);
  if (device_output_.size() > kMostBufferedOutput) flush_device_output();
  if (!launch.output.empty()) unflushed_printf_at_ = site;
  device_output_ += launch.output;
  device_errors_ += launch.errors;
  if (!launch.output.empty()) context.limits_in_use.insert(cudaLimitPrintfFifoSize);
  if (launch.used_heap) context.limits_in_use.insert(cudaLimitMallocHeapSize);
  context.pending_fault = status_of(launch.fault);
  if (launch.fault == Fault::kUnsupported) stop_standalone_program(2);
  if (launch.fault == Fault::kHang) stop_standalone_program(1);
  if (launch.fault == Fault::kInterrupted) stop_standalone_program(1);
}

void Runtime::flush_device_output() {
  if (device_output_.empty() && device_errors_.empty()) return;
  program.print(device_output_, device_errors_);
  device_output_.clear();
  device_errors_.clear();
  unflushed_printf_at_ = 0;
}

void Runtime::synchronize(const Progress& point) {
  wait_for(point);
  flush_device_output();
  deliver_fault();
}

void Runtime::deliver_fault() {
  if (context.pending_fault == cudaSuccess) return;
  context.sticky_error = context.pending_fault;
  throw ApiFailure{context.sticky_error, "", true};
}

void Runtime::report_leaks() {
  struct Leak {
    HostSite site = 0;
    std::int64_t allocations = 0;
    std::int64_t bytes = 0;
    bool pinned = false;
  };
  std::map<SourceLine, Leak> leaks;
  for (const Allocation* allocation : memory().live_allocations()) {
    if (!must_be_freed(*allocation)) continue;
    Leak& leak = leaks[sites.line_of(allocation->allocated_at)];
    leak.site = allocation->allocated_at;
    leak.allocations += 1;
    leak.bytes += static_cast<std::int64_t>(allocation->size);
    leak.pinned = allocation->kind == MemoryKind::kPinned;
  }
  for (const auto& [line, leak] : leaks) {
    const std::string parts =
        leak.allocations > 1 ? fmt::format(" in {} parts", with_commas(leak.allocations)) : "";
    reporter.report_at(
        leak.site,
        {.kind = "leak",
         .message = fmt::format("{} bytes allocated here{} were never freed",
                                with_commas(leak.bytes), parts),
         .cause = fmt::format("Each allocation needs its own {}, inner arrays included, before the "
                              "last pointer to it is lost.",
                              leak.pinned ? "cudaFreeHost" : "cudaFree")});
  }
}

void Runtime::report_estimate() {
  if (!launch_defaults.is_estimated) return;
  Estimate estimate = timeline.summary([&](HostSite site) { return sites.line_of(site); });
  estimate.card = estimate::emulated_card().name;
  reporter.report(estimate);
}

void Runtime::refuse(const std::string& feature, HostSite site) {
  const SourceLine place = sites.line_of(site);
  reporter.report(Unsupported{feature, place.file, place.line});
  stop_standalone_program(2);
}

void Runtime::stop_standalone_program(int exit_status) {
  if (is_task) return;
  flush_device_output();
  program.exit(exit_status);
}

void Runtime::end_program(bool succeeded) {
  // A program that gives up early, or whose cudaFree calls all fail, is not expected to clean up.
  if (succeeded && context.pending_fault == cudaSuccess) {
    report_leaks();
    reporter.report_at(unflushed_printf_at_,
                       {.kind = "api-error",
                        .message = "the program ended without waiting for this kernel, so what it "
                                   "printed is lost",
                        .cause = "A launch returns at once. Device printf appears at the next "
                                 "cudaDeviceSynchronize or blocking copy."});
  }
  report_estimate();
  reporter.flush();
}

void ApiCall::fail(Finding finding, cudaError_t status) {
  runtime.reporter.report_at(site(), std::move(finding));
  throw ApiFailure{status, "", true};
}

cudaError_t ApiCall::handle_exception() {
  cudaError_t status = cudaErrorNotSupported;
  try {
    throw;
  } catch (const ApiFailure& failure) {
    status = failure.status;
    if (!failure.reported) runtime.reporter.note_failure(site(), name, failure);
  } catch (const Refusal& refusal) {
    runtime.refuse(refusal.feature, site());
  } catch (const Interrupted&) {
    std::raise(SIGKILL);  // so it is the machine's fault, and a task is graded again
  } catch (const std::bad_alloc&) {
    runtime.refuse("this much in the memory that the machine has", site());
  } catch (const std::exception& error) {
    runtime.refuse(fmt::format("this program's PTX ({})", error.what()), site());
  }
  if (status != cudaErrorNotReady) runtime.last_error = status;
  return status;
}

}  // namespace warplab::emulator
