// The order in which a Graph's work is done: first all that decides whether it may run.
#pragma once

#include "emulator/native/graph.hpp"

namespace warplab::emulator::native {

struct Action {
  enum Kind : std::uint8_t { kCompute, kRequireZero, kCheckSource, kCommit, kStore };
  Kind kind;
  Value value = nullptr;
  std::int32_t place = 0;  // a source's number, or a result's offset

  // Loads are no actions of their own: they are done where their values are needed.
  std::array<Value, 3> inputs() const {
    return kind == kCompute ? value->in : std::array<Value, 3>{value};
  }
};

std::vector<Action> schedule(const Graph& graph);

}  // namespace warplab::emulator::native
