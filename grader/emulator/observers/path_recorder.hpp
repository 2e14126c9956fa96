// Records what the warps of a few blocks do, for an estimate of the launch's time. In a kernel that
// reads the clock, it follows every warp, and says what the clock would show.
#pragma once

#include <deque>
#include <optional>

#include "emulator/observers/finding_log.hpp"
#include "emulator/observers/request_cost.hpp"
#include "estimate/warp_clocks.hpp"

namespace warplab::emulator {

struct Recording {
  const estimate::MachineProgram& machine_program;
  const std::vector<std::uint32_t>& statement_of_site;
  const estimate::SecondLevel& cache;
  estimate::BlockNeeds needs;
  bool reads_clock = false;
};

class PathRecorder {
 public:
  explicit PathRecorder(FindingLog& log) : core_(log.core()) {}

  void add(PathRecorder& other) { samples_.append_range(other.samples_ | std::views::as_rvalue); }
  std::vector<estimate::BlockSample> take_samples();
  // Of the block that took longest by its own clock.
  double longest_clock() const { return longest_clock_; }

  void on(const LaunchStarted&);
  void on(const RegionOpened& event);
  void on(const BlockStarted& event);
  void on(const BlockRuns& event) {
    block_ = event.block.is_followed ? &blocks_[event.block.slot] : nullptr;
  }
  void on(const BlockFinished&);
  void on(const SegmentStarted& event) {
    if (block_ != nullptr) [[unlikely]]
      note_segment(event);
  }
  void on(const ClockRead& event);
  template <unsigned Width>
  void on(const Loaded<Width>& event) {
    if (block_ != nullptr) note_request(event.warp, event.request);
  }
  template <unsigned Width>
  void on(const Storing<Width>& event) {
    if (block_ != nullptr) note_request(event.warp, event.request);
  }
  template <unsigned Width>
  void on(const Updating<Width>& event) {
    if (block_ != nullptr) note_request(event.warp, event.request);
  }

 private:
  struct WarpState {
    // When its work is used up, the warp is recorded again once it comes to new code.
    std::int64_t work_left = 0;
    std::int64_t next_work = 0;
    bool is_recorded = false;

    estimate::WarpSample since_clock;
    double clock = 0;
    double waiting_since = 0;
    const Instruction* last_read = nullptr;
  };
  struct BlockState {
    std::optional<estimate::BlockSample> sample;
    std::vector<WarpState> warps;
  };

  [[gnu::noinline]] void note_segment(const SegmentStarted& event);
  [[gnu::noinline]] void note_request(const Warp& warp, const Request& request);
  void advance_clock(WarpState& warp);

  Core& core_;
  std::vector<std::uint64_t> sampled_;
  std::int64_t work_of_a_warp_ = 0;
  std::deque<BlockState> blocks_;
  BlockState* block_ = nullptr;
  std::vector<estimate::BlockSample> samples_;
  std::optional<estimate::WarpClocks> clocks_;
  double longest_clock_ = 0;
};

}  // namespace warplab::emulator
