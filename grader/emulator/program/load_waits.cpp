// The card's assembler starts every load as early as it can, so a warp stalls once for each load
// in a chain of loads that need each other, not once for each load.
#include <algorithm>

#include "emulator/program/passes.hpp"

namespace warplab::emulator {
namespace {

bool may_be_global(const Access& access) {
  return access.space == Space::kGlobal || access.space == Space::kGeneric;
}

bool loads_global(const Instruction& instruction) {
  const Access& access = instruction.access;
  return may_be_global(access) && access.counted &&
         (access.kind == Access::kLoad || (access.kind == Access::kAtomic && access.observes));
}

struct Arrival {
  const Segment* segment = nullptr;  // where the register was last written
  std::uint32_t waits = 0;           // before its value is there
  bool in_flight = false;            // a load's result that nothing has read yet
  bool outlives_segment = false;
  std::uint32_t line = 0;
};

void trace_segment(Program& program, Segment& segment, std::vector<Arrival>& arrivals) {
  // A load cannot move above a store that might be to the same place.
  std::uint32_t waits_before_store = 0;
  for (const Instruction& instruction : program.code_of(segment)) {
    const bool is_copy = instruction.flow == Flow::kCopy;
    Arrival result{&segment, 0, false, false, instruction.line};
    for (const Operand& operand : instruction.in) {
      if (!operand.is_register()) continue;
      Arrival& source = arrivals[operand.offset];
      if (source.segment != &segment) {
        if (!source.outlives_segment || is_copy) continue;
        segment.uses_earlier_load = true;
        if (segment.load_waits == 0) segment.wait_line = source.line;
        continue;
      }
      result.waits = std::max(result.waits, source.waits);
      if (is_copy) {
        result.in_flight = source.in_flight;
        result.line = source.line;
      } else if (source.waits > segment.load_waits) {
        segment.load_waits = source.waits;
        segment.wait_line = source.line;
      }
      source.in_flight = false;
    }
    if (loads_global(instruction)) {
      result.waits =
          1 + std::max(result.waits, instruction.access.read_only ? 0 : waits_before_store);
      result.in_flight = true;
    } else if (instruction.access.kind != Access::kNone && may_be_global(instruction.access)) {
      waits_before_store = std::max(waits_before_store, result.waits);
    }
    for (const Operand& operand : instruction.out) {
      if (!operand.is_register()) continue;
      result.outlives_segment = arrivals[operand.offset].outlives_segment;
      arrivals[operand.offset] = result;
    }
  }
  for (const Instruction& instruction : program.code_of(segment)) {
    for (const Operand& operand : instruction.out) {
      if (!operand.is_register()) continue;
      Arrival& arrival = arrivals[operand.offset];
      if (!arrival.in_flight || arrival.waits <= segment.load_waits) continue;
      arrival.outlives_segment = segment.leaves_load_in_flight = true;
    }
  }
}

}  // namespace

void find_load_waits(Program& program, const Function& function, std::size_t registers) {
  std::vector<Arrival> arrivals(registers);
  // Twice, since a loop's first segment may use what its last one loads.
  for (int pass = 0; pass < 2; ++pass) {
    for (Arrival& arrival : arrivals) arrival.segment = nullptr;
    for (Segment& segment : program.segments_of(function))
      trace_segment(program, segment, arrivals);
  }
}

}  // namespace warplab::emulator
