#include "emulator/observers/taint.hpp"

#include <algorithm>

#include "emulator/observers/finding_log.hpp"

namespace warplab::emulator {
namespace {

using Bits = Lanes<std::uint64_t>;
constexpr std::uint64_t kOnes = ~std::uint64_t{};

bool is_arithmetic(Flow flow) { return flow == Flow::kCompute || flow == Flow::kSum; }

// Runs an instruction on copies of its operands.
class Trial {
 public:
  Trial(Warp& warp, const Instruction& instruction, const SourceTaints& sources, LaneMask lanes)
      : warp_(warp), real_(instruction), copy_(instruction), sources_(sources), lanes_(lanes) {
    const auto move_to_rows = [](Operand& operand, std::size_t place) {
      operand = {static_cast<std::uint32_t>(2 * place * sizeof(Row)), Operand::kTrial,
                 operand.bytes};
    };
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].lanes != 0) move_to_rows(copy_.in[i], i);
    }
    move_to_rows(copy_.out[0], sources.size());
    copy_.spare_lanes = kAllLanes;
    warp.banks[Operand::kTrial] = reinterpret_cast<std::byte*>(rows_.data());
  }

  // The result's bits that differ between any two trials.
  Bits changing_bits() {
    const Bits first = run([](std::size_t, unsigned) { return std::uint64_t{0}; });
    Bits changing{};
    const auto compare = [&](auto filling) {
      const Bits other = run(filling);
      for (unsigned lane = 0; lane < kLanes; ++lane) changing[lane] |= first[lane] ^ other[lane];
    };
    compare([](std::size_t, unsigned) { return kOnes; });
    if (std::ranges::count(sources_, 0U, &SourceTaint::lanes) + 1 < std::ssize(sources_)) {
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        if (sources_[i].lanes != 0)
          compare([&](std::size_t source, unsigned) { return source == i ? kOnes : 0; });
      }
    }
    if (!is_arithmetic(real_.flow)) return changing;
    for (const std::uint64_t stripes : {kOnes / 3, kOnes / 3 * 2}) {
      compare([&](std::size_t, unsigned) { return stripes; });
    }
    if (real_.in[1]) {  // a test for equality changes at one value only
      compare([&](std::size_t source, unsigned lane) {
        return warp_.value(real_.in[source == 0 ? 1 : 0], lane);
      });
    }
    return changing;
  }

 private:
  // filling(source, lane) gives the unset bits their values.
  Bits run(auto filling) {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      for_each_lane(sources_[i].lanes != 0 ? lanes_ : 0, [&](unsigned lane) {
        const std::uint64_t unset = sources_[i].in(lane).bits;
        warp_.set_value(copy_.in[i], lane,
                        (warp_.value(real_.in[i], lane) & ~unset) | (filling(i, lane) & unset));
      });
    }
    const LaneMask active = std::exchange(warp_.active, lanes_);
    copy_.execute(warp_, copy_);
    warp_.active = active;
    Bits results{};
    for_each_lane(lanes_, [&](unsigned lane) { results[lane] = warp_.value(copy_.out[0], lane); });
    return results;
  }

  Warp& warp_;
  const Instruction& real_;
  Instruction copy_;
  const SourceTaints& sources_;
  LaneMask lanes_;
  std::array<Row, 2 * (std::tuple_size_v<SourceTaints> + 1)> rows_{};
};

bool are_whole_bytes(std::uint64_t bits) { return (bits & kOnes / 0xff) * 0xff == bits; }

Taint::Level level_after(const Warp& warp, const Instruction& instruction, unsigned lane,
                         const Taint& source, std::uint64_t bits) {
  const Taint::Level level = source.level;
  const Taint::Level cut = std::max(level, Taint::kCut);
  switch (instruction.flow) {
    case Flow::kCopy:
      return level;
    case Flow::kMask:
      return cut;
    case Flow::kShift:
      return warp.value(instruction.in[1], lane) % 8 == 0 ? cut : Taint::kUsed;
    case Flow::kJoin:  // which is how the compiler packs padding beside data
      if (!are_whole_bytes(bits)) return cut;
      return level == Taint::kUsed ? level : Taint::kCopied;
    default:  // arithmetic on one bit field leaves the others as they are
      return bits == source.bits && !source.was_all_unset ? level : Taint::kUsed;
  }
}

// For a flow in which a set operand may decide alone. False when none does.
bool pass_on_condition(const Warp& warp, const Instruction& instruction,
                       const SourceTaints& sources, unsigned lane, Taint& result) {
  const auto is_set = [&](std::size_t source) { return sources[source].in(lane).bits == 0; };
  const auto holds = [&](std::size_t source) {
    return warp.value(instruction.in[source], lane) != 0;
  };
  if (instruction.flow == Flow::kSelect) {
    if (is_set(2)) result = sources[holds(2) ? 0 : 1].in(lane);
    return is_set(2);
  }
  const bool decisive = instruction.flow == Flow::kEither;
  if ((!is_set(0) || holds(0) != decisive) && (!is_set(1) || holds(1) != decisive)) return false;
  result = {};
  return true;
}

}  // namespace

Lanes<Taint> taints_after(Warp& warp, const Instruction& instruction, const SourceTaints& sources,
                          LaneMask lanes) {
  const Flow flow = instruction.flow;
  const bool is_conditional = flow == Flow::kSelect || flow == Flow::kBoth || flow == Flow::kEither;
  const std::uint64_t all_bits = bits_of(instruction.out[0].bytes);
  Lanes<Taint> worst;
  LaneMask uncertain = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    bool is_all_unset = false;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Taint taint = sources[i].in(lane);
      if (taint.bits == 0) continue;
      is_all_unset |= taint.bits == bits_of(instruction.in[i].bytes);
      if (worst[lane].bits == 0 || taint.level > worst[lane].level) worst[lane] = taint;
    }
    if (is_conditional && pass_on_condition(warp, instruction, sources, lane, worst[lane])) return;
    if (worst[lane].line == 0 && flow != Flow::kCopy) worst[lane].line = line_of(warp, instruction);
    if (is_conditional || (is_arithmetic(flow) && is_all_unset)) {
      worst[lane].bits = all_bits;
      worst[lane].level = Taint::kUsed;
    } else {
      uncertain |= kLaneBit[lane];
    }
  });
  if (uncertain != 0) {
    const Bits bits = Trial(warp, instruction, sources, uncertain).changing_bits();
    for_each_lane(uncertain, [&](unsigned lane) {
      worst[lane].level = level_after(warp, instruction, lane, worst[lane], bits[lane]);
      worst[lane].bits = bits[lane];
    });
  }
  return worst;
}

}  // namespace warplab::emulator
