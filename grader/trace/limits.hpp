// What an estimated time goes on, in words.
#pragma once

#include <span>
#include <string_view>

#include "trace/trace.hpp"

namespace warplab {

struct LimitWords {
  Topic topic;
  std::string_view family;  // as in JSON
  std::string_view name;
  std::string_view remedy;
};

const LimitWords& words_for(Topic topic);

// One for each topic, at its costliest line. The largest comes first.
std::vector<TimeShare> by_topic(std::span<const TimeShare> shares);

// The family that takes most of the time; empty when there are no shares.
std::string_view limited_by(std::span<const TimeShare> shares);

struct KernelTotal {
  std::string name;
  const KernelRun* longest = nullptr;
  std::uint64_t launches = 0;
  Counts counts;
  double estimated_seconds = 0;
  std::vector<TimeShare> shares;  // by topic
};

// In the order of their first launches. One call of Thrust or CUB counts as one kernel.
std::vector<KernelTotal> totals_by_kernel(const Trace& trace);

}  // namespace warplab
