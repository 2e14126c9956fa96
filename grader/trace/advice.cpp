#include "trace/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "trace/fields.hpp"
#include "trace/limits.hpp"

namespace warplab {
namespace {

constexpr int kWarpLanes = 32;

// Smaller parts of a time are not worth advice.
constexpr double kLeastShareOfACall = 0.08;
constexpr double kLeastShareOfAKernel = 0.3;
constexpr double kShortestKernelSeconds = 10e-6;

// Below these, a count is normal for good code.
constexpr std::uint64_t kManyHostCalls = 100;
constexpr std::uint64_t kManyAtomics = 1024;

double per(std::uint64_t count, std::uint64_t of) {
  return of == 0 ? 0 : static_cast<double>(count) / static_cast<double>(of);
}

std::string rounded(double number) {
  return number >= 10 ? fmt::format("{:.0f}", number) : fmt::format("{:.2g}", number);
}

// The commonest distance in bytes between the addresses of adjacent lanes.
std::uint64_t lane_distance(const WarpAccess& access) {
  std::map<std::uint64_t, int> seen;
  for (int lane = 1; lane < kWarpLanes; ++lane) {
    if ((access.active_lanes >> (lane - 1) & 3U) != 3U) continue;
    const auto [low, high] = std::minmax(access.addresses[lane - 1], access.addresses[lane]);
    ++seen[high - low];
  }
  const auto commonest = std::max_element(seen.begin(), seen.end(),
                                          [](auto a, auto b) { return a.second < b.second; });
  return commonest != seen.end() && commonest->second > 1 ? commonest->first : 0;
}

// "; neighbouring threads are 128 bytes apart", where the line's worst request has such a pattern.
std::string spacing(const LineCounts& line, std::string_view space) {
  std::uint64_t widest = 0;
  for (const WarpAccess& access : line.worst) {
    const std::uint64_t distance = access.space == space ? lane_distance(access) : 0;
    if (distance > access.width) widest = std::max(widest, distance);
  }
  return widest == 0 ? "" : fmt::format("; neighbouring threads are {} bytes apart", widest);
}

class Adviser {
 public:
  void look_at_line(const LineCounts& line) {
    where_ = {line.file, line.line};
    coalescing(line);
    bank_conflicts(line);
    constant_replays(line.counts);
    divergence(line.counts);
    shared_atomics(line.counts);
  }

  void look_at_launch(const KernelRun& kernel) {
    where_ = kernel.launched_at;
    partial_warps(kernel);
    hot_address(kernel);
    barriers(kernel);
  }

  void look_at_host(const Trace& trace) {
    const ApiCounts& api = trace.api;
    const std::uint64_t bytes = api.bytes_to_device + api.bytes_to_host + api.bytes_on_device;
    where_ = {};
    if (api.allocations >= kManyHostCalls) {
      add("allocations", api.allocations,
          fmt::format("{} allocations of {} bytes on average; each takes microseconds, so allocate "
                      "one block and divide it",
                      api.allocations, api.allocated_bytes / api.allocations));
    }
    if (api.copies >= kManyHostCalls && bytes / api.copies < 65536) {
      add("copies", api.copies,
          fmt::format("{} copies of {} bytes on average; a small copy costs as much as one of "
                      "about 64 KiB, so pack the data and copy once",
                      api.copies, bytes / api.copies));
    }
    small_launches(trace.kernels);
  }

  std::vector<Advice> worst_first() const {
    std::vector counted(std::from_range, advice_ | std::views::values);
    std::ranges::stable_sort(counted, std::greater{}, &Counted::waste);
    return {std::from_range, counted | std::views::transform(&Counted::advice)};
  }

 private:
  struct Counted {
    Advice advice;
    double waste = 0;  // needless events
  };

  // Repeats add up; the words are those of the first.
  void add(Topic topic, double waste, std::string message) {
    const Counted fresh{{topic, where_.file, where_.line, std::move(message)}};
    advice_.try_emplace({topic, where_}, fresh).first->second.waste += waste;
  }

  void coalescing(const LineCounts& line) {
    const Counts& counts = line.counts;
    const std::uint64_t requests = counts.global_load_requests + counts.global_store_requests;
    const std::uint64_t sectors = counts.global_load_sectors + counts.global_store_sectors;
    const std::uint64_t ideal = counts.global_ideal_sectors;
    if (per(sectors, ideal) < 1.5 || per(sectors - ideal, requests) <= 1) return;
    // A line's good loads would hide how bad its stores are, or the other way round.
    const double worse = std::max(per(counts.global_load_sectors, counts.global_load_requests),
                                  per(counts.global_store_sectors, counts.global_store_requests));
    add("coalescing", sectors - ideal,
        fmt::format("{} sectors a request where {} would do{}", rounded(worse),
                    rounded(per(ideal, requests)), spacing(line, "global")));
  }

  void bank_conflicts(const LineCounts& line) {
    const Counts& counts = line.counts;
    const std::uint64_t conflicts = counts.shared_load_conflicts + counts.shared_store_conflicts;
    const std::uint64_t requests =
        (counts.shared_load_conflicts != 0 ? counts.shared_load_requests : 0) +
        (counts.shared_store_conflicts != 0 ? counts.shared_store_requests : 0);
    if (per(conflicts, requests) < 0.5) return;
    add("bank-conflicts", conflicts,
        fmt::format("bank conflicts: a shared-memory request takes {} passes where 1 would do{}",
                    rounded(1 + per(conflicts, requests)), spacing(line, "shared")));
  }

  void constant_replays(const Counts& counts) {
    const double replays = per(counts.constant_replays, counts.constant_requests);
    if (replays < 1) return;
    add("constant", counts.constant_replays,
        fmt::format("a warp reads {} different constant addresses, one after another; constant "
                    "memory is fast only when all threads read the same one",
                    rounded(1 + replays)));
  }

  // One split a block is the normal price of `if (threadIdx.x == 0)` and of bounds checks.
  void divergence(const Counts& counts) {
    const double share = per(counts.divergent_branches, counts.branches);
    if (share <= 0.5 || counts.divergent_branches < 64) return;
    add("divergence", counts.divergent_branches,
        fmt::format("{:.0f}% of the branches here split their warp, which then runs both sides; "
                    "let neighbouring threads take the same side",
                    100 * share));
  }

  void shared_atomics(const Counts& counts) {
    const double repeats = per(counts.atomic_conflicts, counts.shared_atomic_requests);
    if (repeats < 8 || counts.atomic_conflicts < kManyAtomics) return;
    add("atomics", counts.atomic_conflicts,
        fmt::format("{} threads of a warp wait for another's atomic on the same address; combine "
                    "the warp's values first",
                    rounded(repeats)));
  }

  void partial_warps(const KernelRun& kernel) {
    const std::uint64_t threads = volume(kernel.block);
    const std::uint64_t lanes = (threads + kWarpLanes - 1) / kWarpLanes * kWarpLanes;
    const double idle = per(lanes - threads, lanes);
    if (idle < 0.2 || volume(kernel.grid) < 16) return;
    add("block-size", idle * kernel.counts.instructions,
        fmt::format("blocks of {} leave {:.0f}% of the lanes idle; use a multiple of 32 threads",
                    threads, 100 * idle));
  }

  // One atomic a block is the usual way to finish a reduction, so only more than that is named.
  void hot_address(const KernelRun& kernel) {
    if (kernel.hottest_atomic < std::max(kManyAtomics, 4 * volume(kernel.grid))) return;
    point_at_busiest(kernel, &Counts::global_atomic_requests);
    add("atomics", kernel.hottest_atomic,
        fmt::format("{} atomic operations hit one address and run one after another; combine "
                    "values within each block first",
                    kernel.hottest_atomic));
  }

  void barriers(const KernelRun& kernel) {
    const Counts& counts = kernel.counts;
    const std::uint64_t accesses = counts.global_load_requests + counts.global_store_requests;
    if (counts.barriers < 256 || per(counts.barriers, accesses) < 4) return;
    point_at_busiest(kernel, &Counts::barriers);
    add("barriers", counts.barriers,
        fmt::format("{} barriers for each global memory request; give each thread more elements, "
                    "and use shuffles within a warp",
                    rounded(per(counts.barriers, accesses))));
  }

  void small_launches(const std::vector<KernelRun>& kernels) {
    std::map<SourceLine, std::uint64_t> launches;
    for (const KernelRun& kernel : kernels) {
      if (kernel.counts.instructions < 100'000) ++launches[kernel.launched_at];
    }
    for (const auto& [line, count] : launches) {
      if (count < kManyHostCalls) continue;
      where_ = line;
      add("launches", count,
          fmt::format("{} launches, each with less work than a launch costs; do more in each",
                      count));
    }
  }

  void point_at_busiest(const KernelRun& kernel, std::uint64_t Counts::* count) {
    const auto busiest = std::max_element(kernel.lines.begin(), kernel.lines.end(),
                                          [&](const LineCounts& a, const LineCounts& b) {
                                            return a.counts.*count < b.counts.*count;
                                          });
    if (busiest != kernel.lines.end()) where_ = {busiest->file, busiest->line};
  }

  SourceLine where_;
  std::map<std::pair<Topic, SourceLine>, Counted> advice_;
};

std::vector<Advice> from_counts(const Trace& trace) {
  Adviser adviser;
  // How Thrust or CUB does its work is not the user's to change. Their functors' lines are.
  std::set<SourceLine> library_calls;
  for (const KernelRun& kernel : trace.kernels) {
    if (is_library_kernel(kernel.name)) library_calls.insert(kernel.launched_at);
  }
  for (const auto& [where, line] : totals_by_line(trace)) {
    if (!library_calls.contains(where)) adviser.look_at_line(line);
  }
  for (const KernelRun& kernel : trace.kernels) {
    if (!kernel.lines.empty() && !is_library_kernel(kernel.name)) adviser.look_at_launch(kernel);
  }
  adviser.look_at_host(trace);
  return adviser.worst_first();
}

// What keeps more warps off a multiprocessor.
std::pair<Topic, std::string> cause_of_low_occupancy(const KernelRun& kernel) {
  const std::uint64_t blocks = volume(kernel.grid);
  const std::uint64_t threads = volume(kernel.block);
  if (!kernel.fills_the_card) {
    return {Topic("launch-size"),
            fmt::format("{} x {} threads leave most of the card idle. Launch more "
                        "blocks: size the grid from the data",
                        blocks, threads)};
  }
  if (threads <= kWarpLanes)
    return {Topic("block-size"),
            "a multiprocessor holds only so many blocks, so give each 128 threads or more"};
  return {Topic("occupancy"),
          fmt::format("only {} warps fit on a multiprocessor. Use less shared memory for a block "
                      "(now {} bytes) or fewer registers for a thread (now {})",
                      kernel.resident_warps, kernel.shared_bytes, kernel.registers)};
}

// Advice from counts names the pattern behind a share, where it has found one.
Advice from_share(const TimeShare& share, double whole_seconds, const KernelRun* kernel,
                  std::span<const Advice> counted) {
  const LimitWords& words = words_for(share.topic);
  Advice advice{share.topic, share.file, share.line, std::string(words.remedy)};
  if (share.topic == "occupancy" && kernel != nullptr)
    std::tie(advice.topic, advice.message) = cause_of_low_occupancy(*kernel);
  if (const auto known = std::ranges::find(counted, share.topic, &Advice::topic);
      known != counted.end()) {
    const bool has_remedy = share.topic != "coalescing" && share.topic != "bank-conflicts";
    advice.message = has_remedy ? known->message
                                : fmt::format("{}. To mend that, {}", known->message, words.remedy);
    if (known->line != 0) std::tie(advice.file, advice.line) = std::tie(known->file, known->line);
  }
  advice.message = fmt::format("about {:.0f}% of the time goes on {}: {}",
                               100 * share.seconds / whole_seconds, words.name, advice.message);
  return advice;
}

}  // namespace

std::map<SourceLine, LineCounts> totals_by_line(const Trace& trace) {
  std::map<SourceLine, LineCounts> totals;
  std::map<SourceLine, std::uint64_t> largest;
  for (const KernelRun& kernel : trace.kernels) {
    for (const LineCounts& line : kernel.lines) {
      const SourceLine where{line.file, line.line};
      LineCounts& total = totals.try_emplace(where, LineCounts{line.file, line.line}).first->second;
      accumulate(total.counts, line.counts);
      if (line.counts.instructions <= largest[where]) continue;
      largest[where] = line.counts.instructions;
      total.worst = line.worst;
    }
  }
  return totals;
}

std::vector<Advice> advise(const Trace& trace) {
  const std::vector<Advice> counted = from_counts(trace);
  std::multimap<double, Advice, std::greater<>> timed;
  for (const KernelTotal& kernel : totals_by_kernel(trace)) {
    if (kernel.longest->estimated_seconds < kShortestKernelSeconds ||
        is_library_kernel(kernel.longest->name))
      continue;
    for (const TimeShare& share : kernel.shares) {
      // These are what good code is limited by too.
      const bool is_normal = share.topic == "bandwidth" || share.topic == "instructions" ||
                             share.topic == "launches" || share.topic == "copies";
      if (is_normal || share.seconds < kLeastShareOfAKernel * kernel.estimated_seconds) continue;
      timed.emplace(share.seconds, from_share(share, kernel.estimated_seconds, kernel.longest, {}));
    }
  }
  std::vector<Advice> all;
  const auto add = [&](const Advice& piece) {
    const auto is_same = [&](const Advice& other) {
      return other.topic == piece.topic && other.file == piece.file && other.line == piece.line;
    };
    const auto known = std::ranges::find_if(counted, is_same);
    if (std::ranges::none_of(all, is_same)) all.push_back(known != counted.end() ? *known : piece);
  };
  std::ranges::for_each(timed | std::views::values, add);
  std::ranges::for_each(counted, add);
  return all;
}

std::vector<Advice> advise_on_call(const Trace& trace) {
  const std::vector<Advice> counted = from_counts(trace);
  const auto longest = std::ranges::max_element(trace.kernels, {}, &KernelRun::estimated_seconds);
  std::vector<Advice> all;
  for (const TimeShare& share : by_topic(trace.estimate.shares)) {
    // Every answer needs bandwidth and one launch.
    if (share.topic == "bandwidth" ||
        (share.topic == "launches" && trace.kernels.size() + trace.api.copies <= 1))
      continue;
    if (!all.empty() && share.seconds < kLeastShareOfACall * trace.estimate.seconds) break;
    all.push_back(from_share(share, trace.estimate.seconds,
                             longest != trace.kernels.end() ? &*longest : nullptr, counted));
  }
  return all;
}

}  // namespace warplab
