#include "harness/expectations.hpp"

#include <fmt/core.h>

#include "support/text.hpp"
#include "trace/fields.hpp"

namespace warplab {

std::string size_scenario(std::size_t n) { return "n = " + with_commas(n); }

void require_technique(bool holds, const std::string& what_is_wrong) {
  if (!holds) throw CaseFailure("technique", what_is_wrong);
}

std::optional<Counts> counts_in(const Trace& trace) {
  if (trace.kernels.empty()) return std::nullopt;
  Counts counts;
  for (const KernelRun& kernel : trace.kernels) accumulate(counts, kernel.counts);
  return counts;
}

void expect_done_on_device(const Activity& activity, std::size_t input_bytes) {
  constexpr std::size_t kTooSmallToJudge = 4096;
  constexpr std::size_t kFewPartialResults = 64 << 10;
  const Usage& usage = activity.usage;
  if (input_bytes < kTooSmallToJudge) return;
  if (usage.host_bytes > kFewPartialResults + input_bytes / 8) {
    throw CaseFailure("host-work", fmt::format("{} bytes went through host memory. The data is "
                                               "already on the card: let a kernel do the work",
                                               with_commas(usage.host_bytes)));
  }
  if (usage.launches == 0 && usage.device_bytes < input_bytes) {
    throw CaseFailure("host-work", "no kernel was launched, so the work was done on the host");
  }
}

void expect_kernel_needed(Device& device, const std::function<void(const RunSettings&)>& succeeds) {
  succeeds({});
  device.stop_at_findings();
  try {
    succeeds({.drop_launches = true});
  } catch (const CaseFailure&) {
    device.start_over();
    return;
  }
  throw CaseFailure("host-work",
                    "the result is right even when no kernel runs, so it is computed on the host");
}

void expect_no_leak(Device& device, const std::function<void()>& cycle) {
  cycle();
  const std::size_t kept = device.student_allocations().size();
  cycle();
  const std::size_t live = device.student_allocations().size();
  if (live <= kept) return;
  device.session().request({Operation::kReportLeaks});
  throw CaseFailure("leak", fmt::format("each time round, {} more allocation{} never freed",
                                        live - kept, live - kept == 1 ? " is" : "s are"));
}

}  // namespace warplab
