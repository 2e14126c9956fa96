// How much of what a launch's blocks ask of L2 has to come from memory, or go there. A sample
// cannot show what neighbouring blocks share, so that is worked out from the sizes.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <unordered_set>

#include "estimate/card.hpp"
#include "estimate/sample.hpp"

namespace warplab::estimate {

// What earlier work has left in L2.
class SecondLevel {
 public:
  struct Held {
    Span span;
    double bytes = 0;  // of it that were touched
  };

  // From 0 to 1.
  double share_held(const Span& span) const;
  // The cache keeps what was used last, so work that goes through more than it holds leaves
  // nothing for the next that starts at the front.
  void take(const Card& card, std::span<const Held> touched);
  // As before a timed call: it holds nothing that is needed, or that has to be written back.
  void empty() { *this = {}; }
  bool is_clean() const { return is_clean_; }

 private:
  std::deque<Held> held_;  // the oldest first
  bool is_clean_ = true;
};

struct Traffic {
  // Chances for a line that a multiprocessor has not touched before.
  struct Buffer {
    double is_read = 1;
    double is_written_back = 1;
    bool is_written_in_part = false;  // so a sector is read before it is written back
    bool is_on_host = false;
  };

  std::map<std::uint64_t, Buffer> buffers;
  std::unordered_set<std::uint64_t> common_lines;  // that several of the sampled blocks touch
  std::vector<SecondLevel::Held> touched;
  bool fits_in_l2 = false;
  double least_seconds = 0;  // that the memory needs, whatever the simulation finds
  double written_share = 0;  // of the bytes that cross the memory's bus
  double drift = 0;          // 1 for blocks that loop for so long that they lose their order
};

// One sampled block stands for `blocks` / `samples.size()`.
Traffic plan_traffic(const Card& card, const SecondLevel& cache,
                     std::span<const BlockSample* const> samples, std::span<const Span> spans,
                     const Outline& outline, double blocks);

// Each has a bit for every word of the sectors, or pairs of sectors, that `words` touches.
constexpr std::uint32_t whole_sectors(std::uint32_t words) {
  words |= words >> 4;
  words |= words >> 2;
  return ((words | words >> 1) & 0x01010101) * 0xff;
}
constexpr std::uint32_t whole_pairs(std::uint32_t words) {
  return ((words & 0xffff) != 0 ? 0xffff : 0) | (words >> 16 != 0 ? 0xffff0000 : 0);
}

}  // namespace warplab::estimate
