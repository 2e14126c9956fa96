// Ranks follow the control flow, not the text: a segment ranks after all that lead to it, and what
// follows a loop ranks after the whole loop.
#include <algorithm>

#include "emulator/program/passes.hpp"

namespace warplab::emulator {
namespace {

constexpr std::uint32_t kUnreached = UINT32_MAX;

std::vector<Edge*> edges_of(const Program& program, Segment& segment) {
  std::vector<Edge*> edges;
  edges.reserve(segment.targets.size() + 1);
  for (Edge& target : segment.targets) edges.push_back(&target);
  if (program.falls_through(segment)) edges.push_back(&segment.next);
  return edges;
}

}  // namespace

void rank_segments(Program& program, const Function& function) {
  const std::span<Segment> segments = program.segments_of(function);
  const std::size_t count = segments.size();
  const ControlFlow flow(program, function);
  const Graph& predecessors = flow.predecessors();
  const std::vector<std::uint32_t> order = reverse_postorder(flow.successors(), 0);
  std::vector<std::uint32_t> position(count, kUnreached);
  for (std::uint32_t i = 0; i < order.size(); ++i) position[order[i]] = i;

  // A segment sorts by the heads of the loops around it, then by its own position. Key
  // `count + head` is the end of that loop, where lanes gather before they go round again.
  Graph keys(2 * count);
  for (const std::uint32_t head : order) {
    std::vector<std::uint32_t> pending = predecessors[head];
    while (!pending.empty()) {
      const std::uint32_t node = pending.back();
      pending.pop_back();
      if (position[node] == kUnreached || position[node] <= position[head]) continue;
      if (!keys[node].empty() && keys[node].back() == position[head]) continue;
      keys[node].push_back(position[head]);
      pending.insert(pending.end(), predecessors[node].begin(), predecessors[node].end());
    }
    keys[head].push_back(position[head]);
    keys[count + head] = keys[head];
    keys[count + head].push_back(kUnreached);
  }
  Graph sorted = keys;
  std::sort(sorted.begin(), sorted.end());

  for (const std::uint32_t node : order) {
    for (Edge* edge : edges_of(program, segments[node])) {
      const std::uint32_t target = edge->segment - function.first_segment;
      edge->backward = position[target] <= position[node];
      const auto& key = keys[edge->backward ? count + target : target];
      edge->rank = std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin();
    }
  }
}

}  // namespace warplab::emulator
