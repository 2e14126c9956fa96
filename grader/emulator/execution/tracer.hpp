// Follows the values of a warp's registers through arithmetic and quiet loads, into a
// native::Graph.
#pragma once

#include <deque>
#include <map>
#include <span>

#include "emulator/execution/shortcut.hpp"
#include "emulator/execution/warp.hpp"
#include "emulator/native/traced.hpp"

namespace warplab::emulator {

// Loads from one region through one address register. They are checked and tallied as one.
struct LoadsTogether {
  native::Tallies tallies;
  std::vector<Route> routes;
};

class Tracer {
 public:
  using Groups = std::array<native::Group, kLanes / native::kWords>;

  // Each of the graph's sources gets an element of `loads`.
  Tracer(const Warp& warp, std::deque<LoadsTogether>& loads) : warp_(warp), loads_(loads) {}

  // False if the instruction must run as a step.
  bool add(const Instruction& instruction);
  // The code will run only if the predicate is that in all active lanes. False if it cannot know
  // in time.
  bool expect(const Operand& predicate, bool value);
  // `later` is the rest of the segment.
  const native::Graph& finish(std::span<const Instruction> later);

 private:
  struct Written {
    Groups groups;
    bool keeps_others;  // the lanes that wait
  };

  bool is_needed(std::uint32_t place, std::span<const Instruction> later) const;
  native::Group active(unsigned group);
  std::int32_t place_of_active() const;
  native::Group stored(std::uint32_t place, unsigned group, std::uint8_t width);
  Groups read(const Operand& operand);
  void write(const Instruction& instruction, unsigned result, const Groups& groups);
  void require_zero(native::Value value);
  bool add_load(const Instruction& load);
  void add_source(const Groups& addresses, const Route& route);

  native::Graph graph_;
  const Warp& warp_;
  std::deque<LoadsTogether>& loads_;
  std::vector<Groups> addresses_;  // by source
  std::map<std::uint32_t, Written> written_;
  Groups active_;
};

}  // namespace warplab::emulator
