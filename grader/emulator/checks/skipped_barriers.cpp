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

}  // namespace

bool comes_after(const Program& program, const Instruction& step, const Instruction& barrier) {
  // The compiler may have merged the last store of an early `return` with one after the barrier.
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
  return follows;
}

}  // namespace warplab::emulator
