// Two accesses race when they share a byte, one writes, they are not both strong, and nothing
// orders them. The inline part settles the common cases, a run of lanes at a time.
#pragma once

#include <algorithm>

#include "emulator/execution/request.hpp"

namespace warplab::emulator {

// Before a strong store, and after a strong load.
[[gnu::noinline]] void announce_update(Warp& warp, const Request& request);
[[gnu::noinline]] void observe_flags(Warp& warp, const Request& request);

class RaceCheck {
 public:
  RaceCheck(Warp& warp, const Request& request)
      : warp_(warp),
        request_(request),
        pages_(request.region->pages),
        steps_(request.shape->steps.data()),
        start_(request.start - request.region->origin),
        own_since_(request.region->space == Space::kShared ? 0
                                                           : record::at(warp.block->order.resumed)),
        barrier_(record::at(warp.block->order.barrier)) {
    const Access& access = request.instruction->access;
    lane_zero_ = record::at(warp.worker->history.now()) |
                 (access.site & record::kSite) << record::kSiteShift |
                 (access.strong ? record::kStrong : 0) | warp.thread(0);
    if (!access.strong) warp.order.fenced = 0;
  }

  // These take `count` lanes from `lane` on, whose bytes are contiguous within a page.
  template <unsigned Width>
  void read(unsigned lane, unsigned count) const {
    const Run<Width> run = run_at<Width>(lane, count);
    Page& page = *run.page;
    if (page.write != nullptr && !all_harmless(page.write, run)) {
      check_reads(warp_, request_, lane, count, run.first);
    }
    if (page.read == nullptr) page.read = new_records();
    Record* reads = page.read + run.word;
    if (all_harmless(page.read, run)) {
      for (std::size_t i = 0; i < run.words; ++i) reads[i] = run.record(i);
      return;
    }
    if (page.other_read == nullptr) page.other_read = new_records();
    Record* others = page.other_read + run.word;
#pragma GCC ivdep
    for (std::size_t i = 0; i < run.words; ++i) {
      const Record kept = may_race(reads[i], run.record(i));
      others[i] = (run.record(i) & kept) | (others[i] & ~kept);
      reads[i] = (reads[i] & kept) | (run.record(i) & ~kept);
    }
  }

  // `values` are those of all lanes.
  template <unsigned Width>
  void write(unsigned lane, unsigned count, const std::byte* values) const {
    const Run<Width> run = run_at<Width>(lane, count);
    Page& page = *run.page;
    if (page.write == nullptr) start_writing(warp_, *request_.region, page);
    if ((lane_zero_ & record::kStrong) != 0 || !all_harmless(page.write, run) ||
        may_race_reads(run)) {
      return check_writes(warp_, request_, lane, count, run.first, values);
    }
    Record* writes = page.write + run.word;
    for (std::size_t i = 0; i < run.words; ++i) writes[i] = run.record(i);
  }

  // Atomics, by all lanes of the request.
  template <unsigned Width>
  void update() const {
    const bool observes = request_.instruction->access.observes;
    Clock acquired = warp_.order.acquired;
    std::uint32_t hottest = 0;
    for_each_lane(request_.lanes, [&](unsigned lane) {
      const Run<Width> run = run_at<Width>(lane, 1);
      Page& page = *run.page;
      // One atomic after another, with no barrier between, leaves the first one's record.
      const bool follows_atomic = page.updates != nullptr && page.write != nullptr &&
                                  (page.write[run.word] & record::kStrong) != 0 &&
                                  !is_superseded(page.write[run.word]);
      if (!follows_atomic || may_race_reads(run)) record_update(lane, run);
      Updates& updates = page.updates[run.word];
      if (observes && updates.latest > acquired) warp_.order.acquired = acquired = updates.latest;
      updates.latest = record::clock_of(lane_zero_);
      hottest = std::max(hottest, ++updates.atomics);
    });
    std::uint64_t& overall = warp_.worker->tally.hottest_atomic;
    if (request_.region->space == Space::kGlobal)
      overall = std::max<std::uint64_t>(overall, hottest);
  }

 private:
  template <unsigned Width>
  struct Run {
    Page* page;
    std::size_t word;
    std::size_t words;
    Record first;

    Record record(std::size_t i) const { return first + static_cast<Record>(i / words_in(Width)); }
  };

  template <unsigned Width>
  Run<Width> run_at(unsigned lane, unsigned count) const {
    const std::size_t offset = start_ + steps_[lane];
    return {pages_ + offset / kPageBytes, offset / kWordBytes % kPageWords, count * words_in(Width),
            (lane_zero_ + lane) | Record{bytes_of(offset, Width)} << record::kBytesShift};
  }

  // All ones, unless `old` is none, or this block's and before its barrier, or this thread's.
  Record may_race(Record old, Record current) const {
    const bool other_thread = ((old ^ current) & (record::kThread | record::kSeveral)) != 0;
    return (-Record{old < own_since_} & -Record{old != 0}) |
           (-Record{old >= barrier_} & -Record{other_thread});
  }

  template <unsigned Width>
  bool all_harmless(const Record* records, const Run<Width>& run) const {
    if (Width < kWordBytes && !record::overlap(records[run.word], run.first)) return true;
    Record any = 0;
    for (std::size_t i = 0; i < run.words; ++i)
      any |= may_race(records[run.word + i], run.record(i));
    return any == 0;
  }

  template <unsigned Width>
  bool may_race_reads(const Run<Width>& run) const {
    const Page& page = *run.page;
    return (page.read != nullptr && !all_harmless(page.read, run)) ||
           (page.other_read != nullptr && !all_harmless(page.other_read, run));
  }

  bool is_superseded(Record old) const { return old >= own_since_ && old < barrier_; }

  template <unsigned Width>
  void record_update(unsigned lane, const Run<Width>& run) const {
    Page& page = *run.page;
    if (page.write == nullptr) start_writing(warp_, *request_.region, page);
    if (page.updates == nullptr)
      page.updates = static_cast<Updates*>(request_.region->pool->take_zeros());
    Record& old = page.write[run.word];
    const bool forgettable =
        old == 0 || (is_superseded(old) && request_.region->space == Space::kShared);
    if (Width == kWordBytes && forgettable && !may_race_reads(run)) {
      old = run.first;
    } else {
      check_writes(warp_, request_, lane, 1, run.first, nullptr);
    }
  }

  Record* new_records() const { return static_cast<Record*>(request_.region->pool->take_zeros()); }

  [[gnu::noinline]] static void start_writing(Warp& warp, const Region& region, Page& page);
  [[gnu::noinline]] static void check_reads(Warp& warp, const Request& request, unsigned lane,
                                            unsigned count, Record first);
  [[gnu::noinline]] static void check_writes(Warp& warp, const Request& request, unsigned lane,
                                             unsigned count, Record first, const std::byte* values);

  Warp& warp_;
  const Request& request_;
  // Copies, which stay in registers while memory is written.
  Page* pages_;
  const std::int64_t* steps_;
  std::size_t start_;
  Record own_since_;
  Record barrier_;
  Record lane_zero_;
};

}  // namespace warplab::emulator
