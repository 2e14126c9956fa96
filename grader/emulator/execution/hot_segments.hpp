// How one core runs each segment in a launch. Where a segment runs often, machine code is put
// before the steps that it can stand for.
#pragma once

#include <deque>
#include <map>

#include "emulator/execution/native_run.hpp"

namespace warplab::emulator {

class HotSegments {
 public:
  // Machine code for several segments, when all lanes go from each to the next. It leaves the last
  // one's control instruction undone.
  struct Chain {
    std::array<Step, 3> steps;         // they return null if the code has run
    std::vector<std::uint32_t> later;  // the segments after the first
    const Instruction* last_load = nullptr;
    const Instruction* last_branch = nullptr;  // unless a load follows it
  };
  struct Entry {
    const Step* steps;
    std::int64_t runs_left;  // until it is compiled, or compiled again for what it does by then
    const Instruction* last_load = nullptr;  // a quiet one, which the steps do not tell of
    const Chain* chain = nullptr;
    const Edge* last_taken = nullptr;
  };

  void start_launch(const Program& program, std::int64_t runs_before_compiling);
  // By segment: for when all live lanes are active, or for when others wait.
  Entry* entries(bool others_wait) { return entries_[others_wait ? 1 : 0].data(); }
  [[gnu::noinline]] void compile(const Warp& warp, std::uint32_t segment);
  // Brings the observers up to date.
  void close(Core& core);
  void forget() { compiled_.clear(); }

 private:
  struct Compiled {
    std::vector<Step> steps;
    Chain chain;
    std::deque<NativeRun> runs;
    std::int64_t period = 0;
  };

  Entry& entry_of(const Warp& warp, std::uint32_t segment) {
    return entries(warp.others_wait())[segment];
  }
  void go_back_to_steps(const Warp& warp, std::uint32_t segment, std::int64_t runs);
  void compile_steps(const Warp& warp, std::uint32_t segment, Compiled& compiled);
  void compile_chain(const Warp& warp, std::uint32_t first, Compiled& compiled);

  std::array<std::vector<Entry>, 2> entries_;
  std::map<const Entry*, Compiled> compiled_;
  std::int64_t first_period_ = 0;
};

}  // namespace warplab::emulator
