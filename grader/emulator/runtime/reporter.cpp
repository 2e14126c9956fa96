#include "emulator/runtime/reporter.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "emulator/runtime/discarded_result.hpp"
#include "host/error_names.hpp"
#include "trace/stream.hpp"

namespace warplab::emulator {

Reporter::Reporter(HostSites& sites) : sites_(sites) {
  if (const char* fd = std::getenv(kTraceFdVariable)) trace_fd_ = std::atoi(fd);
}

void Reporter::append(const std::string& event) const {
  for (std::string_view rest = event; trace_fd_ >= 0 && !rest.empty();) {
    const ssize_t written = write(trace_fd_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return;
    if (written > 0) rest.remove_prefix(written);
  }
}

void Reporter::report(Finding finding) {
  if (work_left_out_ && finding.kind != "overflow") finding.kind = "doubt";
  const std::string what = finding.line == 0 ? finding.message : finding.kind.text();
  if (reported_.emplace(what, SourceLine{finding.file, finding.line}, finding.other).second) {
    append(encode_event(finding));
  }
}

void Reporter::report(const Unsupported& unsupported) {
  const SourceLine place{unsupported.file, unsupported.line};
  if (reported_.emplace(unsupported.feature, place, place).second) {
    append(encode_event(unsupported));
  }
}

void Reporter::report_at(HostSite site, Finding finding) {
  if (site == 0) return;
  SourceLine place = sites_.line_of(site);
  finding.file = std::move(place.file);
  finding.line = place.line;
  report(std::move(finding));
}

void Reporter::report(const KernelRun& kernel) { append(encode_event(kernel)); }

void Reporter::report(const Estimate& estimate) { append(encode_event(estimate)); }

void Reporter::note_failure(HostSite site, const char* call, const ApiFailure& failure) {
  if (site != 0)
    unseen_failures_.try_emplace({site, failure.status},
                                 Failure{call, failure.cause, failure.is_mistake_anyway});
}

void Reporter::note_seen(cudaError_t status) {
  std::erase_if(unseen_failures_, [&](const auto& entry) { return entry.first.second == status; });
}

void Reporter::flush() {
  for (const auto& [key, failure] : std::exchange(unseen_failures_, {})) {
    const auto [site, status] = key;
    const SourceLine place = sites_.line_of(site);
    std::ifstream source(place.file);
    if (!failure.is_mistake_anyway && !discards_result(source, place.line)) continue;
    report_at(site, {.kind = "api-error",
                     .message = fmt::format(
                         "{} failed with {} ({}){}", failure.call, host::error_name(status),
                         host::error_text(status),
                         failure.is_mistake_anyway ? "" : ", and the program ignored it"),
                     .cause = failure.cause});
  }
  append(encode_event(std::exchange(counts_, {})));
  // The worker's cases share a process, and each case has a trace of its own.
  reported_.clear();
}

}  // namespace warplab::emulator
