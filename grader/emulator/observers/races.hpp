// Two accesses race when they share a byte, one writes, they are not both strong, and nothing
// orders them. The same records show whether the blocks of several cores have met.
#pragma once

#include <deque>
#include <unordered_map>

#include "emulator/execution/request.hpp"
#include "emulator/observers/finding_log.hpp"
#include "emulator/observers/thread_order.hpp"
#include "emulator/observers/undo_log.hpp"

namespace warplab::emulator {

class Races {
 public:
  struct WrittenPage {
    const Allocation* allocation;
    std::size_t index;
    const Page* page;
  };

  explicit Races(FindingLog& log) : log_(log) {}

  // For a helper, before its launch starts. It bets that its blocks are like those of `first`, and
  // keeps no record of reads from a buffer that those have only read, or from a shared variable
  // that they never wrote after a read with no barrier between. A lost bet ends its attempt.
  void help(const Races& first, UndoLog& undo) {
    first_ = &first;
    undo_ = &undo;
  }
  // Takes note of the bet that a helper lost. False when it lost none.
  bool learn_from(const Races& helper);
  const std::vector<WrittenPage>& written() const { return written_; }
  const Page* page_of(const Allocation& allocation, std::size_t index) const;
  std::uint64_t hottest_atomic() const { return hottest_atomic_; }

  void on(const LaunchStarted&) { shared_uses_.assign(log_.core().program->shared.size(), {}); }
  void on(const LaunchEnded&);
  void on(const QuietAsked& event);
  void on(const QuietBegan& event);
  void on(const LoadedQuietly& event) { order_of(event.warp).fenced = 0; }
  void on(const RegionOpened& event);
  void on(const BlockStarted& event);
  void on(const BlockRuns& event);
  void on(const BlockFinished& event);
  void on(const LanesSynced& event) { history_.sync_lanes(block_->order, event.warp, event.lanes); }
  void on(const Fenced& event) { history_.fence(block_->order, event.warp, event.device_wide); }
  void on(const BarrierReached& event);
  void on(const BarrierReleased& event);
  // In race_check.hpp.
  template <unsigned Width>
  void on(const Loaded<Width>& event);
  template <unsigned Width>
  void on(const Storing<Width>& event);
  template <unsigned Width>
  void on(const Updating<Width>& event);

 private:
  class Check;
  struct Word {
    Page& page;
    std::size_t index;
  };
  struct Table {
    Page* pages = nullptr;  // null when accesses cannot race
    bool taken_as_read_only = false;
    bool written = false;
    std::size_t page_count = 0;
    ZeroedBytes storage;

    void clear_pages();
  };
  // A shared variable. Each time is that of the barrier before the latest such access.
  struct SharedUse {
    Clock read = 0;
    Clock read_quietly = 0;
    Clock written = 0;
    Clock raced_in_warp = 0;
    bool is_written_after_read = false;
  };
  struct BlockState {
    BlockOrder order;
    // Records of earlier blocks stay: they are older than this block, so they race with nothing.
    std::vector<Page> pages;
    PagePool pool;
  };

  WarpOrder& order_of(const Warp& warp) const { return block_->order.warps[warp.index]; }
  SharedUse& use_of(const Region& shared) {
    return shared_uses_[shared.variable - log_.core().program->shared.data()];
  }
  Page* pages_to_write(const Region& region) {
    Table& table = tables_[region.slot];
    if (table.taken_as_read_only) {
      wrongly_read_only_ = region.allocation;
      log_.core().require_order();
    }
    if (region.slot == Region::kSharedMemory) {
      SharedUse& use = use_of(region);
      use.written = block_->order.barrier;
      if (use.read == use.written) use.is_written_after_read = true;
      if (use.read_quietly == use.written) log_.core().require_order();
    }
    return table.pages;
  }
  void* take_zeros(const Region& region) {
    return (region.space == Space::kShared ? block_->pool : pool_).take_zeros();
  }
  Word word_at(const Request& request, unsigned lane) const;
  bool is_ordered(const Warp& warp, const Request& request, unsigned lane, Record earlier) const;

  // Before a strong store, and after a strong load.
  [[gnu::noinline]] void announce_update(Warp& warp, const Request& request);
  [[gnu::noinline]] void observe_flags(Warp& warp, const Request& request);
  [[gnu::noinline]] void start_writing(const Region& region, Page& page);
  [[gnu::noinline]] void check_reads(Warp& warp, const Request& request, unsigned lane,
                                     unsigned count, Record first);
  [[gnu::noinline]] void check_writes(Warp& warp, const Request& request, unsigned lane,
                                      unsigned count, Record first, const std::byte* values);
  void check_write(Warp& warp, const Request& request, unsigned lane, Word word, Record current,
                   bool same_value);
  void check_pair(Warp& warp, const Request& request, unsigned lane, std::size_t word,
                  Record earlier, Record current);
  void report_race(Warp& warp, const Request& request, unsigned lane, Record earlier,
                   const Instruction& first);

  FindingLog& log_;
  History history_;
  std::deque<BlockState> blocks_;
  BlockState* block_ = nullptr;
  std::vector<Table> tables_ = std::vector<Table>(Region::kFirstAllocation);  // by region
  std::unordered_map<const Allocation*, std::uint32_t> slots_;
  std::vector<SharedUse> shared_uses_;
  const Allocation* wrongly_read_only_ = nullptr;
  PagePool pool_;
  std::vector<WrittenPage> written_;
  std::uint64_t hottest_atomic_ = 0;

  const Races* first_ = nullptr;
  UndoLog* undo_ = nullptr;
  std::vector<Page*> unsealed_;
  std::size_t left_unsealed_ = 0;
};

}  // namespace warplab::emulator
