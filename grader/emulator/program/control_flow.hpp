// A function's segments as a graph. Nodes count from the function's first segment.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/program/program.hpp"

namespace warplab::emulator {

using Graph = std::vector<std::vector<std::uint32_t>>;

std::vector<std::uint32_t> reverse_postorder(const Graph& edges, std::uint32_t start);

// The nodes that one edge or more lead to from `start`, on paths that end at `stop`.
std::vector<bool> reachable_from(const Graph& edges, std::uint32_t start,
                                 std::uint32_t stop = UINT32_MAX);

class ControlFlow {
 public:
  ControlFlow(const Program& program, const Function& function);

  const Graph& successors() const { return successors_; }
  const Graph& predecessors() const { return predecessors_; }
  std::uint32_t node_of(const Instruction& instruction) const {
    return program_.segment_of(instruction) - first_segment_;
  }
  const Segment& segment_at(std::uint32_t node) const {
    return program_.segments[first_segment_ + node];
  }

  // The nodes whose running depends on the way that `branch` goes: those before its post-dominator.
  std::vector<bool> decided_by(std::uint32_t branch) const;

 private:
  void find_post_dominators() const;

  const Program& program_;
  std::uint32_t first_segment_;
  Graph successors_;
  Graph predecessors_;
  mutable std::vector<std::uint32_t> post_dominators_;  // the nearest; empty until one is needed
};

}  // namespace warplab::emulator
