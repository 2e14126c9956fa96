#include "estimate/traffic.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <unordered_map>

namespace warplab::estimate {
namespace {

constexpr std::size_t kMostHeld = 256;
constexpr double kRequestsWithFullDrift = 24;  // of a warp
constexpr double kShareThatStaysWritten = 0.4;
constexpr double kShareOfWholeSectors = 0.9;

// Each block's distinct bytes, summed over the blocks.
struct Demand {
  double read = 0;
  double written = 0;
  double written_sectors = 0;
  double room = 0;  // in L2, which gives it out a line at a time
  double lines = 0;
  double scattered_lines = 0;
};

// Returns the number of a warp's requests, on average.
double add_demands(const BlockSample& block, const Outline& outline, double times,
                   std::map<std::uint64_t, Demand>& demands,
                   std::unordered_map<std::uint64_t, int>& blocks_at_line) {
  struct Seen {
    std::uint32_t read = 0;
    std::uint32_t written = 0;
  };
  std::unordered_map<std::uint64_t, Seen> seen;
  double requests = 0;
  for (const WarpSample& warp : block.warps) {
    std::vector<std::uint32_t> recorded(warp.runs.size());
    for (const std::uint32_t segment : warp.segments) ++recorded[segment];
    for (const Request& request : warp.requests) {
      if (request.line_count == 0) continue;
      const std::uint32_t segment = outline.statements[request.statement].segment;
      const double weight = 1.0 * warp.runs[segment] / std::max(recorded[segment], 1U);
      const auto grow = [&](std::uint32_t before, std::uint32_t after) {
        return times * weight * 4 * std::popcount(after & ~before);
      };
      requests += weight;
      Demand& demand = demands[request.buffer];
      for (const LineUse& use :
           std::span(warp.lines).subspan(request.first_line, request.line_count)) {
        const auto [entry, is_new] = seen.try_emplace(use.line);
        if (is_new) {
          ++blocks_at_line[use.line];
          demand.room += times * weight * kLineBytes;
        }
        Seen& line = entry->second;
        demand.lines += weight;
        demand.scattered_lines += request.is_scattered ? weight : 0;
        if (request.kind != Request::kStore) {
          demand.read += grow(line.read, whole_pairs(use.words));
          line.read |= whole_pairs(use.words);
        }
        if (request.kind == Request::kLoad) continue;
        demand.written += grow(line.written, use.words);
        demand.written_sectors += grow(whole_sectors(line.written), whole_sectors(use.words));
        line.written |= use.words;
      }
    }
  }
  return requests / std::ssize(block.warps);
}

}  // namespace

double SecondLevel::share_held(const Span& span) const {
  double bytes = 0;
  for (const Held& held : held_) {
    const std::uint64_t begin = std::max(span.begin, held.span.begin);
    const std::uint64_t end = std::min(span.end, held.span.end);
    if (begin < end) bytes += static_cast<double>(end - begin);
  }
  return std::min(1.0, bytes / static_cast<double>(span.end - span.begin));
}

void SecondLevel::take(const Card& card, std::span<const Held> touched) {
  is_clean_ = false;
  double bytes = 0;
  for (const Held& one : touched) {
    std::erase_if(held_, [&](const Held& old) {
      return old.span.begin >= one.span.begin && old.span.end <= one.span.end;
    });
    held_.push_back(one);
    bytes += one.bytes;
  }
  if (bytes > card.l2_usable_bytes) return held_.clear();
  bytes = std::ranges::fold_left(held_ | std::views::transform(&Held::bytes), 0.0, std::plus{});
  for (; !held_.empty() && (bytes > card.l2_usable_bytes || held_.size() > kMostHeld);
       held_.pop_front())
    bytes -= held_.front().bytes;
}

Traffic plan_traffic(const Card& card, const SecondLevel& cache,
                     std::span<const BlockSample* const> samples, std::span<const Span> spans,
                     const Outline& outline, double blocks) {
  Traffic traffic;
  std::map<std::uint64_t, Demand> demands;
  std::unordered_map<std::uint64_t, int> blocks_at_line;
  double requests = 0;
  for (const BlockSample* block : samples)
    requests += add_demands(*block, outline, blocks / std::ssize(samples), demands, blocks_at_line);
  traffic.drift = std::min(1.0, requests / std::ssize(samples) / kRequestsWithFullDrift);
  for (const auto [line, count] : blocks_at_line) {
    if (count > 1) traffic.common_lines.insert(line);
  }

  double footprint = 0;
  for (const Span& span : spans) {
    if (span.is_on_host) continue;
    const Demand& demand = demands[span.buffer];
    const double bytes = std::min<double>(span.end - span.begin, demand.room);
    traffic.touched.push_back({span, bytes});
    footprint += bytes;
  }
  traffic.fits_in_l2 = footprint <= card.l2_usable_bytes;

  double read = 0;
  double written = 0;
  for (const Span& span : spans) {
    const Demand& demand = demands[span.buffer];
    const auto size =
        static_cast<double>(std::max<std::uint64_t>(span.end - span.begin, 2 * kSectorBytes));
    // Blocks that share bytes in an orderly way run at about the same time. Random ones do not.
    // Each half of L2 keeps its own copy of what all multiprocessors read.
    const double lost = traffic.fits_in_l2 || 2 * demand.scattered_lines < demand.lines
                            ? 0
                            : std::max(0.0, 1 - card.l2_usable_bytes / 2 / size);
    const auto share_that_misses = [&](double bytes) {
      return lost > 0 ? lost : size / std::max(size, bytes);
    };
    Traffic::Buffer& buffer = traffic.buffers[span.buffer] = {
        .is_read = share_that_misses(demand.read),
        .is_written_back = share_that_misses(demand.written_sectors),
        .is_written_in_part =
            lost > 0 ||
            demand.written < kShareOfWholeSectors * std::min(size, demand.written_sectors),
        .is_on_host = span.is_on_host};
    if (traffic.fits_in_l2 && !span.is_on_host) {
      buffer.is_read *= 1 - cache.share_held(span);
      buffer.is_written_back = 0;
    }
    read += buffer.is_read * demand.read;
    written += buffer.is_written_back * demand.written_sectors;
  }
  // What is written last is still in L2 at the end, where earlier work has left no such bytes.
  const double staying =
      cache.is_clean()
          ? std::min(1.0, kShareThatStaysWritten * card.l2_usable_bytes / std::max(1.0, written))
          : 0;
  for (auto& [address, buffer] : traffic.buffers) buffer.is_written_back *= 1 - staying;
  traffic.least_seconds =
      read / card.read_bytes_per_second + (1 - staying) * written / card.write_bytes_per_second;
  traffic.written_share = written / std::max(1.0, read + written);
  return traffic;
}

}  // namespace warplab::estimate
