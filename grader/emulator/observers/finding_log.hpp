// What all observers' reports share.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "emulator/execution/core.hpp"

namespace warplab::emulator {

// One core's findings of one launch: one for each kind and source line.
class FindingLog {
 public:
  explicit FindingLog(Core& core) : core_(core) {}

  Core& core() const { return core_; }
  void clear() { reported_.clear(); }

  // False when this launch already has such a finding, or plenty. Lines index Program::lines.
  bool is_new(Warp& warp, Topic kind, std::uint32_t line, std::uint32_t other_line = 0);
  // The finding is returned so that `other` can be set.
  Finding& add(Topic kind, std::uint32_t line, std::string message, std::string_view cause);

 private:
  Core& core_;
  std::set<std::tuple<Topic, std::uint32_t, std::uint32_t>> reported_;
};

// Entry `slot` of what an observer keeps by slot.
template <class Table>
auto& at_slot(Table& table, std::size_t slot) {
  if (table.size() <= slot) table.resize(slot + 1);
  return table[slot];
}

// The user's innermost line, as an index into Program::lines: in a library function, the call's.
inline std::uint32_t line_of(const Warp& warp, const Instruction& instruction) {
  std::uint32_t line = instruction.line;
  for (const Frame* frame = warp.frame; line == 0 && frame->caller != nullptr;
       frame = frame->caller) {
    line = warp.core->program->code[frame->call_site->end].line;
  }
  return line;
}

// The launch's own line stands in for an unknown one.
const SourceLine& source_line(const Core& core, std::uint32_t line);

// "thread (3, 1) of block 12"
std::string name_thread(const Core& core, unsigned thread, std::uint64_t block);
std::string name_lane(const Warp& warp, unsigned lane);
// "reads", "writes"
std::string_view verb_for(const Access& access);
// "element 32 of the 32-float shared array `tile`"
std::string describe(Warp& warp, Address address, const Access& access);

// A read that races often finds its memory unset as well: that is one mistake, not two.
void drop_side_effects(std::vector<Finding>& findings);

}  // namespace warplab::emulator
