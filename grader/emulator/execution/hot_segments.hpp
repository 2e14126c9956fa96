// How one core runs each segment in a launch. Where a segment runs often, machine code is put
// before the steps that it can stand for.
#pragma once

#include <deque>
#include <map>

#include "emulator/execution/native_run.hpp"

namespace warplab::emulator {

class HotSegments {
 public:
  // Machine code for several segments, when the active lanes all go from each to the next.
  struct Chain {
    bool run(Warp& warp, std::byte* registers) const {
      return steps[0].run(steps.data(), registers, warp) == nullptr;
    }

    std::array<Step, 3> steps;
    std::vector<std::uint32_t> later;  // the segments that it goes on to
    std::uint64_t work = 0;            // theirs
    std::uint32_t highest_rank = 0;    // of the edges to them
    const Instruction* last_load = nullptr;
    const Instruction* last_branch = nullptr;  // unless a load follows it
  };
  struct Entry {
    const Step* steps;
    std::int64_t runs_left;  // until it is compiled, or compiled again for what it does by then
    const Instruction* last_load = nullptr;  // a quiet one, which the steps do not tell of
    const Chain* chain = nullptr;            // leaves its last control instruction undone
    const Chain* loop = nullptr;             // does a whole trip, back to this segment's start
    std::int64_t gain_of_loop = 0;           // the trips that it has done, less its tries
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
    Chain loop;
    std::deque<NativeRun> runs;
    std::int64_t period = 0;
  };

  Entry& entry_of(const Warp& warp, std::uint32_t segment) {
    return entries(warp.others_wait())[segment];
  }
  void go_back_to_steps(const Warp& warp, std::uint32_t segment, std::int64_t runs);
  void compile_steps(const Warp& warp, std::uint32_t segment, Compiled& compiled);
  // Returns the number of later segments that it has taken whole.
  std::size_t follow(const Warp& warp, std::uint32_t first, std::size_t most, bool may_loop,
                     NativeRun& run, Chain& chain);
  // Null if it cannot be done.
  const Chain* compile_chain(const Warp& warp, std::uint32_t first, bool is_loop);

  std::array<std::vector<Entry>, 2> entries_;
  std::map<const Entry*, Compiled> compiled_;
  std::int64_t first_period_ = 0;
};

}  // namespace warplab::emulator
