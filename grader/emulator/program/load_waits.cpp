// The card's assembler starts every load as early as it can, so a warp stalls once for each load
// in a chain of loads that need each other, not once for each load. It turns a short `if` into
// predicated code, so the chains are followed through stretches of segments that such `if`s join.
#include <algorithm>
#include <span>

#include "emulator/program/passes.hpp"

namespace warplab::emulator {
namespace {

constexpr std::uint32_t kLongestPredicatedBody = 16;

bool may_be_global(const Access& access) {
  return access.space == Space::kGlobal || access.space == Space::kGeneric;
}

bool loads_global(const Instruction& instruction) {
  const Access& access = instruction.access;
  return may_be_global(access) && access.counted &&
         (access.kind == Access::kLoad || (access.kind == Access::kAtomic && access.observes));
}

struct Arrival {
  const Segment* stretch = nullptr;  // where the register was last written
  std::uint32_t waits = 0;           // before its value is there
  bool in_flight = false;            // a load's result that nothing has read yet
  bool outlives_stretch = false;
  std::uint32_t line = 0;
  bool loaded = false;  // not computed from a load, which has done the waiting
};

struct Stretch {
  std::span<Segment> segments;  // every second one is the body of an `if`
  // A load cannot move above a store that might be to the same place, nor above its own condition.
  std::uint32_t waits_before_store = 0;
  std::uint32_t waits_before_branch = 0;
};

// `waited` is how many of the stretch's waits are over when the segment starts.
void trace_segment(Program& program, Stretch& stretch, Segment& segment, std::uint32_t waited,
                   std::vector<Arrival>& arrivals) {
  segment.load_waits = 0;
  for (const Instruction& instruction : program.code_of(segment)) {
    const bool is_copy = instruction.flow == Flow::kCopy;
    Arrival result{stretch.segments.data(), 0, false, false, instruction.line};
    for (const Operand& operand : instruction.in) {
      if (!operand.is_register()) continue;
      Arrival& source = arrivals[operand.offset];
      if (source.stretch != result.stretch) {
        if (!source.outlives_stretch || is_copy) continue;
        segment.uses_earlier_load = true;
        if (segment.load_waits == 0) segment.wait_line = source.line;
        continue;
      }
      result.waits = std::max(result.waits, source.waits);
      if (is_copy) {
        result.in_flight = source.in_flight;
        result.line = source.line;
        result.loaded = source.loaded;
      } else if (source.loaded && source.waits > waited + segment.load_waits) {
        segment.load_waits = source.waits - waited;
        segment.wait_line = source.line;
      }
      source.in_flight = false;
    }
    if (loads_global(instruction)) {
      result.waits = 1 + std::max({result.waits, stretch.waits_before_branch,
                                   instruction.access.read_only ? 0 : stretch.waits_before_store});
      result.in_flight = result.loaded = true;
    } else if (instruction.access.kind != Access::kNone && may_be_global(instruction.access)) {
      stretch.waits_before_store = std::max(stretch.waits_before_store, result.waits);
    } else if (instruction.control == Control::kBranch) {
      stretch.waits_before_branch = std::max(stretch.waits_before_branch, result.waits);
    }
    for (const Operand& operand : instruction.out) {
      if (!operand.is_register()) continue;
      result.outlives_stretch = arrivals[operand.offset].outlives_stretch;
      arrivals[operand.offset] = result;
    }
  }
}

void trace_stretch(Program& program, Stretch stretch, std::vector<Arrival>& arrivals) {
  // A body may be skipped, so its waits stand in only for those of other bodies.
  std::uint32_t waited = 0;
  std::uint32_t surely_waited = 0;
  for (std::size_t i = 0; i < stretch.segments.size(); ++i) {
    Segment& segment = stretch.segments[i];
    std::uint32_t& before = i % 2 == 1 ? waited : surely_waited;
    trace_segment(program, stretch, segment, before, arrivals);
    before += segment.load_waits;
    waited = std::max(waited, surely_waited);
  }
  for (Segment& segment : stretch.segments) {
    for (const Instruction& instruction : program.code_of(segment)) {
      for (const Operand& operand : instruction.out) {
        if (!operand.is_register()) continue;
        Arrival& arrival = arrivals[operand.offset];
        if (!arrival.in_flight || arrival.waits <= waited) continue;
        arrival.outlives_stretch = segment.leaves_load_in_flight = true;
      }
    }
  }
}

std::vector<Stretch> stretches_of(Program& program, const Function& function) {
  const std::span<Segment> segments = program.segments_of(function);
  const auto target = [&](const Edge& edge) { return edge.segment - function.first_segment; };
  std::vector<int> jumps_to(segments.size());
  for (const Segment& segment : segments) {
    for (const Edge& edge : segment.targets) ++jumps_to[target(edge)];
  }
  const auto guards_short_body = [&](std::size_t i) {
    if (segments[i].control != Control::kBranch || target(segments[i].targets[0]) != i + 2) {
      return false;
    }
    const Segment& body = segments[i + 1];
    return jumps_to[i + 1] == 0 && jumps_to[i + 2] == 1 && body.control == Control::kNone &&
           body.end - body.first <= kLongestPredicatedBody;
  };
  std::vector<Stretch> stretches;
  for (std::size_t first = 0; first < segments.size();) {
    std::size_t last = first;
    while (guards_short_body(last)) last += 2;
    stretches.push_back({segments.subspan(first, last + 1 - first)});
    first = last + 1;
  }
  return stretches;
}

}  // namespace

void find_load_waits(Program& program, const Function& function, std::size_t registers) {
  const std::vector<Stretch> stretches = stretches_of(program, function);
  std::vector<Arrival> arrivals(registers);
  // Twice, since a loop's first segment may use what its last one loads.
  for (int pass = 0; pass < 2; ++pass) {
    for (Arrival& arrival : arrivals) arrival.stretch = nullptr;
    for (const Stretch& stretch : stretches) trace_stretch(program, stretch, arrivals);
  }
}

}  // namespace warplab::emulator
