#include "harness/session.hpp"

#include <cxxabi.h>

#include <chrono>
#include <cstdlib>
#include <set>

#include "harness/errors.hpp"
#include "trace/stream.hpp"

namespace warplab {
namespace {

constexpr int kOutOfMemory = 2;
// An emulated run with a work limit of its own is a large one, and gets this many times as long.
constexpr std::uint64_t kLargeRunFactor = 20;

// CUDA errors that no program causes: no device, devices unavailable, uncorrectable ECC or NVLink
// errors, a driver mismatch, an unknown fault.
bool is_machine_fault(int status) {
  static const std::set<int> faults{46, 100, 214, 220, 802, 803, 999};
  return faults.contains(status);
}

}  // namespace

std::string demangle(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : symbol;
}

void Session::open() {
  link_.emplace(job_);
  for (const std::string& module : job_.modules) {
    const WorkerLink::Response loaded = exchange({Operation::kLoadModule}, module);
    if (loaded.reply.status == 0) continue;
    close();
    constexpr std::string_view kUndefined = "undefined symbol: ";
    const std::size_t at = loaded.payload.find(kUndefined);
    if (at == std::string::npos) throw std::runtime_error("cannot load " + loaded.payload);
    const std::string symbol = loaded.payload.substr(at + kUndefined.size());
    if (job_.emulated && (symbol.starts_with("cuda") || symbol.starts_with("__cuda"))) {
      trace_bytes_ += encode_event(Unsupported{.feature = symbol});
    }
    throw CaseFailure("missing-function", demangle(symbol) + " is used, but defined nowhere");
  }
}

WorkerLink::Response Session::exchange(Request request, std::string_view payload) {
  if (request.seconds == 0) request.seconds = job_.call_seconds;
  if (!link_) throw std::logic_error("there is no worker");
  try {
    return link_->exchange(request, payload);
  } catch (const std::runtime_error&) {
    close();
    throw;
  }
}

WorkerLink::Response Session::request(const Request& request, std::string_view payload) {
  if (!link_) open();
  WorkerLink::Response response = exchange(request, payload);
  const int status = response.reply.status;
  if (status == 0) return response;
  if (status == kOutOfMemory && request.operation == Operation::kAllocate) {
    throw OutOfDeviceMemory("the card has too little free memory");
  }
  close();
  if (status < 0 || (!job_.emulated && is_machine_fault(status)))
    throw std::runtime_error(response.payload);
  throw CaseFailure("cuda-error", "the grader's own buffers no longer work (" + response.payload +
                                      "). Did your code free one, or reset the device?");
}

Activity Session::run(const Steps& steps, const RunSettings& settings) {
  const std::string payload = std::string(bytes_of(settings)).append(bytes_of(steps));
  const Request run{
      .operation = Operation::kRun,
      .seconds = job_.call_seconds * (settings.work_limit != 0 ? kLargeRunFactor : 1)};
  const auto start = std::chrono::steady_clock::now();
  auto activity = value_from<Activity>(request(run, payload).payload);
  activity.round_trip_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  has_sampled_ |= settings.sample_work != 0;
  if (activity.cuda_error != 0) close();  // the error may be sticky
  if (!job_.emulated && is_machine_fault(activity.cuda_error)) {
    throw std::runtime_error("the card failed: " + from_name(activity.message));
  }
  return activity;
}

void Session::collect() {
  if (!link_) return;
  trace_bytes_ += link_->take_trace();
  output_ += link_->take_output();
  refused_bytes_ = std::max(refused_bytes_, link_->take_refused_bytes());
}

void Session::close() {
  collect();
  link_.reset();
  has_sampled_ = false;
}

Trace Session::take_trace() {
  collect();
  return read_trace(std::exchange(trace_bytes_, {}));
}

std::uint64_t Session::take_refused_bytes() {
  collect();
  return std::exchange(refused_bytes_, 0);
}

std::string Session::take_output() {
  collect();
  return std::exchange(output_, {});
}

}  // namespace warplab
