#include "emulator/runtime/runtime.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "emulator/memory/wording.hpp"
#include "emulator/runtime/host_faults.hpp"

namespace warplab::emulator {
namespace {

// A card's buffer is limited too, and an endless printf must not take all memory.
constexpr std::size_t kMostBufferedOutput = std::size_t{64} << 20;
// The default stream, under its three names.
constexpr std::size_t kBuiltInStreams = 3;

cudaError_t status_of(Fault fault) {
  switch (fault) {
    case Fault::kNone:
      return cudaSuccess;
    case Fault::kIllegalAddress:
    case Fault::kStackOverflow:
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

// So that the exit handler is registered before any of the program's, and runs after them all.
[[gnu::constructor]] void start_runtime() { Runtime::instance(); }

}  // namespace

thread_local cudaError_t Runtime::last_error = cudaSuccess;

Runtime& Runtime::instance() {
  static Runtime& runtime = *new Runtime;
  return runtime;
}

Runtime::Runtime() : in_worker(std::getenv("WARPLAB_WORKER") != nullptr) {
  install_host_fault_handler();
  if (in_worker) {
    sites.exclude_main_executable();
    return;
  }
  sites.add_main_executable();
  on_exit([](int status, void*) { instance().end_program(status); }, nullptr);
}

Stream& Runtime::stream(cudaStream_t handle) {
  const auto entry = context.streams.find(handle);
  require(entry != context.streams.end(), cudaErrorInvalidResourceHandle,
          "The stream was never created, or is already destroyed.");
  return entry->second;
}

void Runtime::require_uncaptured(cudaStream_t handle, const char* call) {
  if (stream(handle).capture) throw Refusal{fmt::format("{} during a stream capture", call)};
}

bool Runtime::tracks_stream_order() const {
  return !in_worker && context.streams.size() > kBuiltInStreams;
}

void Runtime::note_queued(cudaStream_t handle, Footprint footprint) {
  if (!tracks_stream_order()) return context.order.forget_work();
  const HostSite site = footprint.site;
  const auto conflict =
      context.order.queue(handle, stream(handle).is_blocking(), std::move(footprint));
  const Allocation* allocation = conflict ? memory().find(conflict->address) : nullptr;
  if (allocation == nullptr) return;
  const SourceLine other = sites.line_of(conflict->other);
  reporter.report_at(
      site,
      {.kind = "race",
       .message = fmt::format("this work and that of line {} are in different streams with nothing "
                              "to order them, and one writes {}, which the other uses",
                              other.line, memory().describe(*allocation, conflict->address)),
       .cause = "Streams run side by side: queue both in one stream, or order them with "
                "cudaEventRecord and cudaStreamWaitEvent.",
       .other = other});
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
  reporter.report(launch.run);
  if (device_output_.size() > kMostBufferedOutput) flush_device_output();
  if (!launch.output.empty()) unflushed_printf_at_ = site;
  device_output_ += launch.output;
  device_errors_ += launch.errors;
  // A kernel with fences may be signalling to a host that polls.
  if (site != 0 && launch.run.counts.fences == 0) {
    for (const Window range : launch.host_visible_writes) unawaited.add(memory(), range, site);
  }
  context.pending_fault = status_of(launch.fault);
  if (launch.fault == Fault::kUnsupported) stop_unless_in_worker(2);
  if (launch.fault == Fault::kHang) stop_unless_in_worker(1);
}

void Runtime::flush_device_output() {
  if (device_output_.empty() && device_errors_.empty()) return;
  std::fwrite(device_output_.data(), 1, device_output_.size(), stdout);
  std::fflush(stdout);
  std::fwrite(device_errors_.data(), 1, device_errors_.size(), stderr);
  device_output_.clear();
  device_errors_.clear();
  unflushed_printf_at_ = 0;
}

void Runtime::synchronize() {
  unawaited.clear();
  context.order.forget_work();
  flush_device_output();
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

void Runtime::refuse(const std::string& feature, HostSite site) {
  const SourceLine place = sites.line_of(site);
  reporter.report(Unsupported{feature, place.file, place.line});
  stop_unless_in_worker(2);
}

void Runtime::stop_unless_in_worker(int exit_status) {
  if (in_worker) return;
  flush_device_output();
  reporter.flush();
  std::fflush(nullptr);
  _exit(exit_status);
}

void Runtime::end_program(int exit_status) {
  const std::scoped_lock lock(mutex);
  // A program that gives up early, or whose cudaFree calls all fail, is not expected to clean up.
  if (exit_status == 0 && context.pending_fault == cudaSuccess) {
    report_leaks();
    reporter.report_at(unflushed_printf_at_,
                       {.kind = "api-error",
                        .message = "the program ended without waiting for this kernel, so what it "
                                   "printed is lost",
                        .cause = "A launch returns at once. Device printf appears at the next "
                                 "cudaDeviceSynchronize or blocking copy."});
  }
  reporter.flush();
}

HostSite ApiCall::site() {
  if (!site_) site_ = runtime.sites.capture();
  return *site_;
}

ApiCounts& ApiCall::counts() {
  return runtime.in_worker && site() == 0 ? uncounted_ : runtime.reporter.counts();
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
    if (!failure.reported) runtime.reporter.note_failure(site(), name, status, failure.cause);
  } catch (const Refusal& refusal) {
    runtime.refuse(refusal.feature, site());
  } catch (const std::bad_alloc&) {
    runtime.refuse("this much in the memory that the machine has", site());
  } catch (const std::exception& error) {
    runtime.refuse(fmt::format("this program's PTX ({})", error.what()), site());
  }
  return Runtime::last_error = status;
}

}  // namespace warplab::emulator
