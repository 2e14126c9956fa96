// The part of Races that settles the common cases inline, a run of lanes at a time.
#pragma once

#include <algorithm>

#include "emulator/observers/races.hpp"

namespace warplab::emulator {

class Races::Check {
 public:
  Check(Races& races, Warp& warp, const Request& request, Page* pages)
      : races_(races),
        warp_(warp),
        request_(request),
        pages_(pages),
        steps_(request.shape->steps.data()),
        start_(request.start - request.region->origin),
        own_since_(
            request.region->space == Space::kShared ? 0 : record::at(races.block_->order.resumed)),
        barrier_(record::at(races.block_->order.barrier)) {
    const Access& access = request.instruction->access;
    lane_zero_ = record::at(races.history_.now()) |
                 (access.site & record::kSite) << record::kSiteShift |
                 (access.strong ? record::kStrong : 0) | warp.thread(0);
  }

  // These take `count` lanes from `lane` on, whose bytes are contiguous within a page.
  template <unsigned Width>
  void read(unsigned lane, unsigned count) const {
    const Run<Width> run = run_at<Width>(lane, count);
    Page& page = *run.page;
    if (page.write != nullptr && !all_harmless(page.write, run)) {
      races_.check_reads(warp_, request_, lane, count, run.first);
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
    if (page.write == nullptr) races_.start_writing(*request_.region, page);
    if ((lane_zero_ & record::kStrong) != 0 || !all_harmless(page.write, run) ||
        may_race_reads(run)) {
      return races_.check_writes(warp_, request_, lane, count, run.first, values);
    }
    Record* writes = page.write + run.word;
    for (std::size_t i = 0; i < run.words; ++i) writes[i] = run.record(i);
  }

  // Atomics, by all lanes of the request.
  template <unsigned Width>
  void update() const {
    const bool observes = request_.instruction->access.observes;
    Clock acquired = races_.order_of(warp_).acquired;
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
      if (observes && updates.latest > acquired)
        races_.order_of(warp_).acquired = acquired = updates.latest;
      updates.latest = record::clock_of(lane_zero_);
      hottest = std::max(hottest, ++updates.atomics);
    });
    std::uint64_t& overall = races_.hottest_atomic_;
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
    if (own_since_ == 0) {
      // Mostly they are all from before the barrier, which takes fewer steps to see.
      Record signs = -1;
      for (std::size_t i = 0; i < run.words; ++i) signs &= records[run.word + i] - barrier_;
      if (signs < 0) return true;
    }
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
    if (page.write == nullptr) races_.start_writing(*request_.region, page);
    if (page.updates == nullptr)
      page.updates = static_cast<Updates*>(races_.take_zeros(*request_.region));
    Record& old = page.write[run.word];
    const bool forgettable =
        old == 0 || (is_superseded(old) && request_.region->space == Space::kShared);
    if (Width == kWordBytes && forgettable && !may_race_reads(run)) {
      old = run.first;
    } else {
      races_.check_writes(warp_, request_, lane, 1, run.first, nullptr);
    }
  }

  Record* new_records() const { return static_cast<Record*>(races_.take_zeros(*request_.region)); }

  Races& races_;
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

template <unsigned Width>
void Races::on(const Loaded<Width>& event) {
  Warp& warp = event.warp;
  const Request& request = event.request;
  const Access& access = request.instruction->access;
  if (!access.strong) order_of(warp).fenced = 0;
  Page* pages = tables_[request.region->slot].pages;
  if (pages == nullptr) return;
  if (request.region->slot == Region::kSharedMemory)
    use_of(*request.region).read = block_->order.barrier;
  if (access.can_race && !request.region->is_quiet) {
    const Check check(*this, warp, request, pages);
    if (has_long_runs<Width>(request) && !access.strong) {
      for_each_run<Width, kPageBytes>(
          request, [&](unsigned lane, unsigned count) { check.read<Width>(lane, count); });
    } else {
      // Of the lanes that read one place, the first and the last can stand for all.
      const LaneMask inner = request.repeats & request.repeats >> 1;
      for_each_lane(request.lanes & ~inner, [&](unsigned lane) { check.read<Width>(lane, 1); });
    }
  }
  if (access.observes) observe_flags(warp, request);
}

template <unsigned Width>
void Races::on(const Storing<Width>& event) {
  Warp& warp = event.warp;
  const Request& request = event.request;
  const bool strong = request.instruction->access.strong;
  if (!strong) order_of(warp).fenced = 0;
  Page* pages = pages_to_write(*request.region);
  if (pages == nullptr) return;
  if (strong) announce_update(warp, request);
  const Check check(*this, warp, request, pages);
  if (has_long_runs<Width>(request) && !strong) {
    for_each_run<Width, kPageBytes>(request, [&](unsigned lane, unsigned count) {
      check.write<Width>(lane, count, event.values);
    });
  } else {
    for_each_lane(request.lanes, [&](unsigned lane) { check.write<Width>(lane, 1, event.values); });
  }
}

template <unsigned Width>
void Races::on(const Updating<Width>& event) {
  if (Page* pages = pages_to_write(*event.request.region))
    Check(*this, event.warp, event.request, pages).update<Width>();
}

}  // namespace warplab::emulator
