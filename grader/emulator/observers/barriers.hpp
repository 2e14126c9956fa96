// Threads must meet at the same barrier, and lanes in a mask that names them.
//
// A barrier does not wait for threads that have exited. But a thread that went round the barrier,
// worked on after it and only then exited has skipped it.
#pragma once

#include <deque>
#include <map>

#include "emulator/execution/request.hpp"
#include "emulator/observers/finding_log.hpp"

namespace warplab::emulator {

class Barriers {
 public:
  explicit Barriers(FindingLog& log) : log_(log) {}

  void on(const LaunchStarted&) { follows_.clear(); }
  void on(const BlockStarted& event);
  void on(const BlockRuns& event) { block_ = &blocks_[event.block.slot]; }
  void on(const LoadedQuietly& event) { note_step(event.warp, event.instruction); }
  void on(const Branching& event) { note_step(event.warp, event.instruction); }
  template <unsigned Width>
  void on(const Loaded<Width>& event) {
    note_step(event.warp, *event.request.instruction);
  }
  template <unsigned Width>
  void on(const Storing<Width>& event) {
    note_step(event.warp, *event.request.instruction);
  }
  template <unsigned Width>
  void on(const Updating<Width>& event) {
    note_step(event.warp, *event.request.instruction);
  }
  void on(const CollectiveReached& event) {
    const Lanes<LaneMask>& members = event.warp.exchange.members;
    const LaneMask left_out = event.warp.active & lanes_where([&](unsigned lane) {
                                return (members[lane] & kLaneBit[lane]) == 0;
                              });
    if (left_out != 0) report_caller_left_out(event.warp, event.instruction, first_lane(left_out));
  }
  void on(const ThreadsExit& event);
  void on(const BarrierReached& event);
  void on(const BarrierReleased& event);

 private:
  // A memory access or a decision.
  struct LastStep {
    const Instruction* instruction = nullptr;
    LaneMask lanes = 0;
  };
  struct Exit {
    const Instruction* last_step;
    unsigned thread;
  };
  struct BlockState {
    std::array<LastStep, kLanes> last_steps;  // by warp
    std::vector<Exit> exits;                  // since the last barrier
  };

  void note_step(const Warp& warp, const Instruction& instruction) {
    block_->last_steps[warp.index] = {&instruction, warp.active};
  }
  void report_different_barriers(Warp& warp, const Instruction& barrier, const Instruction& other,
                                 unsigned other_thread);
  void report_skipped_barrier(Warp& warp, const Instruction& barrier, unsigned waiting_thread,
                              const Instruction& access, unsigned thread);
  [[gnu::noinline]] void report_caller_left_out(Warp& warp, const Instruction& collective,
                                                unsigned lane);

  FindingLog& log_;
  std::deque<BlockState> blocks_;
  BlockState* block_ = nullptr;
  std::map<std::pair<const Instruction*, const Instruction*>, bool> follows_;  // step and barrier
};

}  // namespace warplab::emulator
