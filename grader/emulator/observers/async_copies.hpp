// What cp.async copies to shared memory arrives only when its thread waits for it, and other
// threads may use it only after a barrier that follows that wait.
#pragma once

#include <deque>
#include <vector>

#include "emulator/execution/request.hpp"
#include "emulator/observers/finding_log.hpp"

namespace warplab::emulator {

class AsyncCopies {
 public:
  explicit AsyncCopies(FindingLog& log) : log_(log) {}

  void on(const BlockStarted& event) { at_slot(blocks_, event.block.slot).clear(); }
  void on(const BlockRuns& event) { block_ = &blocks_[event.block.slot]; }
  template <unsigned Width>
  void on(const Loaded<Width>& event) {
    if (!block_->words.empty()) check(event.warp, event.request);
  }
  template <unsigned Width>
  void on(const Storing<Width>& event) {
    if (!block_->words.empty()) check(event.warp, event.request);
    if (event.request.instruction->access.asynchronous) start(event.warp, event.request);
  }
  template <unsigned Width>
  void on(const Updating<Width>& event) {
    if (!block_->words.empty()) check(event.warp, event.request);
  }
  void on(const QuietAsked& event) {
    if (event.region.space == Space::kShared && !block_->words.empty()) event.granted = false;
  }
  void on(const CopiesCommitted& event);
  void on(const CopiesAwaited& event);
  void on(const BarrierReleased&) { publish(0, kMostThreads); }
  void on(const LanesSynced& event) { publish(event.warp.thread(0), kLanes); }
  void on(const Fenced& event) { publish(event.warp.thread(0), kLanes); }

 private:
  static constexpr unsigned kMostThreads = kLanes * kLanes;

  struct Copy {
    const Instruction* instruction = nullptr;
    std::uint32_t thread = 0;
    std::uint32_t group = 0;
  };
  // Each counts the thread's groups of copies.
  struct Progress {
    std::uint32_t committed = 0;
    std::uint32_t awaited = 0;
    std::uint32_t published = 0;
  };
  // Both are empty until the block's first copy.
  struct BlockState {
    std::vector<Copy> words;  // the last copy to each
    std::vector<Progress> threads;

    void clear() {
      words.clear();
      threads.clear();
    }
  };

  [[gnu::noinline]] void start(Warp& warp, const Request& request);
  [[gnu::noinline]] void check(Warp& warp, const Request& request);
  void publish(unsigned first_thread, unsigned count);

  FindingLog& log_;
  std::deque<BlockState> blocks_;
  BlockState* block_ = nullptr;
};

}  // namespace warplab::emulator
