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

  // For a helper, before its launch starts. What `first` has only read is taken to be read-only, so
  // it needs no records. A write to it then ends the helper's attempt.
  void help(const Races& first, UndoLog& undo) {
    first_ = &first;
    undo_ = &undo;
  }
  const std::vector<WrittenPage>& written() const { return written_; }
  const Page* page_of(const Allocation& allocation, std::size_t index) const;
  std::uint64_t hottest_atomic() const { return hottest_atomic_; }

  void on(const LaunchEnded&);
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
  struct BlockState {
    BlockOrder order;
    // Records of earlier blocks stay: they are older than this block, so they race with nothing.
    std::vector<Page> pages;
    PagePool pool;
  };

  WarpOrder& order_of(const Warp& warp) const { return block_->order.warps[warp.index]; }
  Page* pages_to_write(const Region& region) const {
    const Table& table = tables_[region.slot];
    if (table.taken_as_read_only) log_.core().require_order();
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
  PagePool pool_;
  std::vector<WrittenPage> written_;
  std::uint64_t hottest_atomic_ = 0;

  const Races* first_ = nullptr;
  UndoLog* undo_ = nullptr;
  std::vector<Page*> unsealed_;
  std::size_t left_unsealed_ = 0;
};

}  // namespace warplab::emulator
