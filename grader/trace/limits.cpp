#include "trace/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "trace/fields.hpp"

namespace warplab {
namespace {

// clang-format off
constexpr LimitWords kLimits[] = {
    {"bandwidth", "bandwidth", "memory bandwidth",
     "move fewer bytes: read each value once, and write each result once"},
    {"coalescing", "bandwidth", "bandwidth lost to scattered accesses",
     "let neighbouring threads use neighbouring addresses"},
    {"cache", "bandwidth", "bandwidth of the caches and shared memory",
     "read the same values less often. Keep them in registers for several results, or in constant "
     "memory if all threads read the same one"},
    {"local-memory", "bandwidth", "bandwidth for local arrays",
     "an array stays in registers only if each index is known when compiling, so unroll its loops"},
    {"loads-in-flight", "loads-in-flight", "too few loads in flight",
     "give each thread more elements, and load several before using any. A float4 loads four at once"},
    {"occupancy", "occupancy", "low occupancy",
     "more warps must be on the card at once, so that one can run while the others wait"},
    {"instructions", "instructions", "instructions",
     "do fewer for each element. Unroll loops, avoid divisions, and give each thread more elements so that they share the work on indices"},
    {"doubles", "instructions", "instructions on doubles",
     "use float where it is exact enough, also in numbers such as 0.5f"},
    {"special-functions", "instructions", "instructions for divisions, conversions and functions",
     "use multiplication and addition where they can do the same"},
    {"constant", "instructions", "instructions that read constant memory",
     "a constant is free only if its index is known when compiling. Give the loop a fixed length, "
     "and unroll it"},
    {"barriers", "instructions", "barriers and fences",
     "give each thread more elements between two barriers, and use shuffles within a warp"},
    {"bank-conflicts", "conflicts", "bank conflicts",
     "pad the shared array, so that the threads of a warp use different banks"},
    {"atomics", "atomics", "atomics",
     "combine values within each warp or block first, and do one atomic for all of them"},
    {"launches", "launches", "launches and waits",
     "do the work in fewer launches, and do not wait for the card between them"},
    {"block-size", "launches", "launches of small blocks",
     "give each block more work, with more elements for each thread or with more threads"},
    {"copies", "copies", "copies and fills",
     "make fewer of them. Pack what goes to the card into one buffer, and copy that once"},
    {"allocations", "host-code", "allocations in host code",
     "allocate once, and divide that block or keep it for the next call. "
     "For one copy, pinning host memory costs more than it saves"},
    {"host-code", "host-code", "host code",
     "do less on the host. Work out the sizes first, so that each byte is copied there once"},
};
// clang-format on

std::string name_of(const KernelRun& kernel) {
  return is_library_kernel(kernel.name)
             ? fmt::format("Thrust or CUB, line {}", kernel.launched_at.line)
             : kernel.name;
}

}  // namespace

const LimitWords& words_for(Topic topic) {
  static constexpr LimitWords kOther{kFirstLabel, "other", "other work", ""};
  const auto* found = std::ranges::find(kLimits, topic, &LimitWords::topic);
  return found != std::end(kLimits) ? *found : kOther;
}

std::vector<TimeShare> by_topic(std::span<const TimeShare> shares) {
  std::vector<TimeShare> sorted(shares.begin(), shares.end());
  std::ranges::stable_sort(sorted, std::greater{}, &TimeShare::seconds);
  std::vector<TimeShare> merged;
  for (const TimeShare& share : sorted) {
    const auto same = std::ranges::find(merged, share.topic, &TimeShare::topic);
    if (same == merged.end()) {
      merged.push_back(share);
    } else {
      same->seconds += share.seconds;
    }
  }
  std::ranges::stable_sort(merged, std::greater{}, &TimeShare::seconds);
  return merged;
}

std::string_view limited_by(std::span<const TimeShare> shares) {
  std::map<std::string_view, double> families;
  for (const TimeShare& share : shares) families[words_for(share.topic).family] += share.seconds;
  const auto largest =
      std::ranges::max_element(families, {}, [](const auto& entry) { return entry.second; });
  return largest != families.end() ? largest->first : "";
}

std::vector<KernelTotal> totals_by_kernel(const Trace& trace) {
  std::vector<KernelTotal> totals;
  std::map<std::string, std::size_t> position;
  for (const KernelRun& kernel : trace.kernels) {
    const auto [entry, is_new] = position.try_emplace(name_of(kernel), totals.size());
    if (is_new) totals.push_back({entry->first, &kernel});
    KernelTotal& total = totals[entry->second];
    if (kernel.estimated_seconds > total.longest->estimated_seconds) total.longest = &kernel;
    total.launches += 1;
    total.estimated_seconds += kernel.estimated_seconds;
    accumulate(total.counts, kernel.counts);
    for (TimeShare share : kernel.shares) {
      if (share.line == 0)
        std::tie(share.file, share.line) =
            std::tie(kernel.launched_at.file, kernel.launched_at.line);
      total.shares.push_back(std::move(share));
    }
    total.shares = by_topic(total.shares);
  }
  return totals;
}

}  // namespace warplab
