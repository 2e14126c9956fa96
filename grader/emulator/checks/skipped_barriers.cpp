#include "emulator/checks/skipped_barriers.hpp"

#include <algorithm>

namespace warplab::emulator {
namespace {

std::uint32_t segment_of(const Program& program, const Instruction& instruction) {
  const std::size_t position = &instruction - program.code.data();
  const auto after =
      std::partition_point(program.segments.begin(), program.segments.end(),
                           [&](const Segment& segment) { return segment.first <= position; });
  return after - program.segments.begin() - 1;
}

// The segments that one edge or more lead to from `start`.
std::vector<bool> reachable_from(const Program& program, std::uint32_t start) {
  std::vector<bool> reached(program.segments.size());
  for (std::vector<std::uint32_t> pending{start}; !pending.empty();) {
    const Segment& segment = program.segments[pending.back()];
    pending.pop_back();
    std::vector<Edge> edges = segment.targets;
    if (program.falls_through(segment)) edges.push_back(segment.next);
    for (const Edge& edge : edges) {
      if (!reached[edge.segment]) pending.push_back(edge.segment);
      reached[edge.segment] = true;
    }
  }
  return reached;
}

// The compiler merges the store before an early `return` with one after the barrier. What it makes
// of the two has no load, or has a register that each side sets in its own way.
bool may_be_merged(const Program& program, const Instruction& step) {
  const std::uint32_t own = segment_of(program, step);
  const Function& function =
      *std::find_if(program.functions.begin(), program.functions.end(),
                    [&](const Function& each) { return own < each.end_segment; });
  std::vector<unsigned> writes(function.lasting_rows);
  const auto writes_of = [&](const Operand& operand) {
    const std::size_t row = operand.offset / sizeof(Row);
    return operand.is_register() && row < writes.size() ? &writes[row] : nullptr;
  };
  const std::uint32_t end = program.segments[function.end_segment - 1].past_control();
  for (std::uint32_t at = program.segments[function.first_segment].first; at < end; ++at) {
    for (const Operand& result : program.code[at].out) {
      if (unsigned* count = writes_of(result)) ++*count;
    }
  }
  bool loads = false;
  for (const Instruction* other = &program.code[program.segments[own].first]; other <= &step;
       ++other) {
    loads = loads || other->access.kind == Access::kLoad;
    for (const Operand& source : other->in) {
      if (const unsigned* count = writes_of(source); count != nullptr && *count > 1) return true;
    }
  }
  return !loads;
}

}  // namespace

bool comes_after(const Program& program, const Instruction& step, const Instruction& barrier) {
  if (step.line == 0 || step.line_is_guessed) return false;
  const std::uint32_t barrier_segment = segment_of(program, barrier);
  const std::vector<bool> after = reachable_from(program, barrier_segment);
  const SourceLine& place = program.lines[step.line];
  const SourceLine& barrier_place = program.lines[barrier.line];
  // An unrolled loop repeats its own test after the barrier.
  if (step.control != Control::kNone &&
      (place.file != barrier_place.file || place.line <= barrier_place.line))
    return false;
  bool follows = false;
  for (std::uint32_t i = 0; i < after.size(); ++i) {
    if (!after[i]) continue;
    const bool in_loop = after[barrier_segment] && reachable_from(program, i)[barrier_segment];
    const Segment& segment = program.segments[i];
    for (std::uint32_t at = segment.first; at < segment.past_control(); ++at) {
      const Instruction& other = program.code[at];
      // A thread may `return` from inside a loop around the barrier.
      const SourceLine& line = program.lines[other.line];
      if (in_loop && line.file == place.file && line.line >= place.line) return false;
      follows = follows || &other == &step;
    }
  }
  return follows && (step.control != Control::kNone || !may_be_merged(program, step));
}

}  // namespace warplab::emulator
