#include "emulator/program/control_flow.hpp"

#include <algorithm>

namespace warplab::emulator {

std::vector<std::uint32_t> reverse_postorder(const Graph& edges, std::uint32_t start) {
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(edges.size());
  std::vector<std::pair<std::uint32_t, std::size_t>> stack{{start, 0}};
  seen[start] = true;
  while (!stack.empty()) {
    auto& [node, visited] = stack.back();
    if (visited == edges[node].size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (const std::uint32_t next = edges[node][visited++]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

std::vector<bool> reachable_from(const Graph& edges, std::uint32_t start, std::uint32_t stop) {
  std::vector<bool> reached(edges.size());
  for (std::vector<std::uint32_t> pending{start}; !pending.empty();) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    for (const std::uint32_t next : edges[node]) {
      if (reached[next] || next == stop) continue;
      reached[next] = true;
      pending.push_back(next);
    }
  }
  return reached;
}

ControlFlow::ControlFlow(const Program& program, const Function& function)
    : program_(program),
      first_segment_(function.first_segment),
      successors_(function.end_segment - function.first_segment),
      predecessors_(successors_.size()) {
  for (std::uint32_t node = 0; node < successors_.size(); ++node) {
    const Segment& segment = segment_at(node);
    std::vector<Edge> edges = segment.targets;
    if (program.falls_through(segment)) edges.push_back(segment.next);
    for (const Edge& edge : edges) {
      successors_[node].push_back(edge.segment - first_segment_);
      predecessors_[edge.segment - first_segment_].push_back(node);
    }
  }
}

// Cooper, Harvey and Kennedy's iteration, from one more node that every return leads to.
void ControlFlow::find_post_dominators() const {
  constexpr std::uint32_t kUnknown = UINT32_MAX;
  const auto end = static_cast<std::uint32_t>(successors_.size());
  Graph forward = successors_;
  Graph backward = predecessors_;
  backward.emplace_back();
  for (std::uint32_t node = 0; node < end; ++node) {
    const Control control = segment_at(node).control;
    if (control != Control::kReturn && control != Control::kExit) continue;
    forward[node].push_back(end);
    backward[end].push_back(node);
  }
  const std::vector<std::uint32_t> order = reverse_postorder(backward, end);
  std::vector<std::uint32_t> position(end + 1);
  for (std::uint32_t i = 0; i < order.size(); ++i) position[order[i]] = i;
  std::vector<std::uint32_t>& nearest = post_dominators_ = std::vector(end + 1, kUnknown);
  nearest[end] = end;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const std::uint32_t node : std::span(order).subspan(1)) {
      std::uint32_t common = kUnknown;
      for (std::uint32_t other : forward[node]) {
        if (nearest[other] == kUnknown) continue;
        if (common == kUnknown) common = other;
        while (common != other) {
          std::uint32_t& later = position[common] > position[other] ? common : other;
          later = nearest[later];
        }
      }
      changed |= std::exchange(nearest[node], common) != common;
    }
  }
}

std::vector<bool> ControlFlow::decided_by(std::uint32_t branch) const {
  if (post_dominators_.empty()) find_post_dominators();
  return reachable_from(successors_, branch, post_dominators_[branch]);
}

}  // namespace warplab::emulator
