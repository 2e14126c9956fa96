// Reading what was never set is no fault: it taints the value. The fault is reported, where the
// value was read, when a result computed from it reaches global memory, a branch, an address, an
// atomic or printf. A warp's registers are followed only while some of them are tainted.
#pragma once

#include <cstring>
#include <deque>
#include <unordered_map>

#include "emulator/execution/request.hpp"
#include "emulator/observers/finding_log.hpp"
#include "emulator/observers/taint.hpp"

namespace warplab::emulator {

class UnsetValues {
 public:
  explicit UnsetValues(FindingLog& log) : log_(log) {}

  // For a helper, before its launch starts.
  void help(const UnsetValues& first) { reported_loads_ = first.reported_loads_; }

  // In unset_registers.cpp.
  void on(const FrameEntered& event);
  void on(const SegmentStarted& event) {
    if (event.warp.watched) consider_looking_away(event.warp);
    if (event.segment.reads_unwritten_register) event.warp.watched = true;
  }
  [[gnu::noinline]] void on(const Stepping& event);
  void on(const Deciding& event);
  void on(const CollectiveReached& event) {
    if (event.warp.watched) offer(event.warp, event.instruction);
  }
  void on(const CollectiveDone& event) {
    const Exchange& exchange = event.warp.exchange;
    if (event.warp.watched ||
        (exchange.present != kAllLanes && event.instruction.flow == Flow::kShuffle)) {
      receive(event.warp, event.instruction);
    }
  }

  // In unset_memory.cpp.
  void on(const LaunchEnded&);
  void on(const RegionOpened& event);
  void on(const BlockStarted& event);
  void on(const BlockRuns& event);
  void on(const ValuePassed& event);
  void on(const PrintfReads& event);
  void on(const BuiltinWrote& event);
  void on(const QuietAsked& event) { event.granted = event.granted && is_all_set(event.region); }
  template <unsigned Width>
  void on(const Loaded<Width>& event);
  template <unsigned Width>
  void on(const Storing<Width>& event);
  template <unsigned Width>
  void on(const Updating<Width>& event);

 private:
  // Shared memory, or the local memory of a frame's lanes.
  struct PrivateMemory {
    std::vector<ByteMask> marks;
    std::unordered_map<std::size_t, Taint> taints;  // by word, where a tainted value was stored

    void reset(std::size_t bytes);
    // The parameters of calls count as set.
    void set_all_but(const Function& function);
    Taint stored_taint_at(std::size_t offset, unsigned bytes) const;
    Taint taint_at(std::size_t offset, unsigned bytes, const Taint& if_never_written) const;
    void store(std::size_t offset, unsigned bytes, const Taint& taint);
  };
  struct FrameState {
    std::vector<LaneMask> tainted;        // by row
    std::vector<Lanes<Taint>> registers;  // likewise; empty until there is a taint
    PrivateMemory locals;
  };
  // What lanes have brought to a collective.
  struct Offers {
    LaneMask lanes = 0;
    Lanes<Taint> of;
  };
  struct BlockState {
    PrivateMemory shared;
    std::vector<Offers> offers;  // by warp; empty until there is a taint
  };

  template <unsigned Width>
  static bool all_set(const ByteMask* marks, std::size_t offset, unsigned lanes);
  // Null when every byte counts as set.
  ByteMask* marks_of(const Region& region) {
    return region.frame != nullptr ? frames_[region.frame->slot].locals.marks.data()
                                   : marks_[region.slot];
  }
  [[gnu::noinline]] bool is_all_set(const Region& region);
  PrivateMemory* private_memory_of(const Region& region);
  Taint taint_in_memory(Warp& warp, const Request& request, unsigned lane, std::size_t element);
  [[gnu::noinline]] void taint_loaded(Warp& warp, const Request& request);
  [[gnu::noinline]] void taint_stored(Warp& warp, const Request& request);
  [[gnu::noinline]] void check_atomic(Warp& warp, const Request& request);
  void pass_parameter(Warp& warp, const Instruction& instruction);

  LaneMask tainted_lanes(const Warp& warp, const Operand& operand) const;
  Taint taint_of(const Warp& warp, const Operand& operand, unsigned lane) const;
  void set_taint(Warp& warp, const Operand& operand, unsigned lane, const Taint& taint);
  void clear_results(const Warp& warp, const Instruction& instruction);
  [[gnu::noinline]] void consider_looking_away(Warp& warp);
  [[gnu::noinline]] void offer(Warp& warp, const Instruction& collective);
  [[gnu::noinline]] void receive(Warp& warp, const Instruction& collective);
  // `how` ends the sentence "and line 12 ...".
  void report(Warp& warp, const Taint& taint, const Instruction& use, std::string_view how);
  void report_any(Warp& warp, const Instruction& use, const Operand& operand, LaneMask lanes,
                  std::string_view how);

  FindingLog& log_;
  std::vector<ByteMask*> marks_ = std::vector<ByteMask*>(Region::kFirstAllocation);  // by region
  // Those of global memory, by line. What they give from then on counts as set, which is far
  // quicker.
  std::vector<bool> reported_loads_;
  std::vector<FrameState> frames_;
  std::deque<BlockState> blocks_;
  BlockState* block_ = nullptr;
};

template <unsigned Width>
bool UnsetValues::all_set(const ByteMask* marks, std::size_t offset, unsigned lanes) {
  const ByteMask needed = bytes_of(offset, Width);
  const std::size_t words = lanes * words_in(Width);
  marks += offset / kWordBytes;
  if (constexpr std::uint64_t kEight = 0x0101010101010101 * kWholeWord; words % 8 == 0) {
    std::uint64_t all = kEight;
#pragma GCC unroll 16
    for (std::size_t word = 0; word < words; word += 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, marks + word, sizeof eight);
      all &= eight;
    }
    return all == kEight;
  }
  ByteMask common = needed;
  for (std::size_t word = 0; word < words; ++word) common &= marks[word];
  return common == needed;
}

template <unsigned Width>
void UnsetValues::on(const Loaded<Width>& event) {
  const Request& request = event.request;
  const ByteMask* marks = marks_of(*request.region);
  if (marks == nullptr || request.region->is_quiet) return;
  const Layout layout(request);
  bool set = true;
  const auto check = [&](unsigned lane, unsigned count) {
    set &= all_set<Width>(marks, layout.index(lane), count);
  };
  if (has_long_runs<Width>(request)) {
    for_each_run<Width>(request, check);
  } else {
    for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) { check(lane, 1); });
  }
  if (!set) taint_loaded(event.warp, request);
}

template <unsigned Width>
void UnsetValues::on(const Storing<Width>& event) {
  const Request& request = event.request;
  if (ByteMask* marks = marks_of(*request.region)) {
    const Layout layout(request);
    const auto mark = [&](unsigned lane, unsigned count) {
      const std::size_t index = layout.index(lane);
      if (Width < kWordBytes) marks[index / kWordBytes] |= bytes_of(index, Width);
      std::memset(marks + index / kWordBytes, kWholeWord, count * (Width / kWordBytes));
    };
    if (has_long_runs<Width>(request)) {
      for_each_run<Width>(request, mark);
    } else {
      for_each_lane(request.lanes, [&](unsigned lane) { mark(lane, 1); });
    }
  }
  if (event.warp.watched) taint_stored(event.warp, request);
}

template <unsigned Width>
void UnsetValues::on(const Updating<Width>& event) {
  const Request& request = event.request;
  const ByteMask* marks = marks_of(*request.region);
  const Layout layout(request);
  bool set = true;
  for_each_lane(marks != nullptr ? request.lanes & ~request.repeats : 0,
                [&](unsigned lane) { set &= all_set<Width>(marks, layout.index(lane), 1); });
  if (!set) check_atomic(event.warp, request);
}

}  // namespace warplab::emulator
