#include "emulator/checks/races.hpp"

#include <cstring>

#include "emulator/execution/undo_log.hpp"

namespace warplab::emulator {
namespace {

struct Word {
  Page& page;
  std::size_t index;
};

Word word_at(const Request& request, unsigned lane) {
  const std::size_t offset = request.offset(lane);
  return {request.region->pages[offset / kPageBytes], offset / kWordBytes % kPageWords};
}

bool is_ordered(const Warp& warp, const Request& request, unsigned lane, Record earlier) {
  return warp.worker->history.is_ordered(earlier, warp, lane,
                                         request.region->space == Space::kShared);
}

bool is_unused(const Instruction& instruction, std::size_t word) {
  return (instruction.access.unused_words >> word % words_in(instruction.access.width) & 1) != 0;
}

void check_pair(Warp& warp, const Request& request, unsigned lane, std::size_t word, Record earlier,
                Record current) {
  if (!record::overlap(earlier, current) || (earlier & current & record::kStrong) != 0) return;
  if (is_ordered(warp, request, lane, earlier)) return;
  const Program& program = *warp.worker->program;
  const Instruction& first = program.code[program.sites[record::site_of(earlier)]];
  if (is_unused(first, word) || is_unused(*request.instruction, word)) return;
  report_race(warp, request, lane, earlier, first);
}

// The record of a plain write outlives the first atomic after it, since the next may be unordered.
void keep_among_reads(const Request& request, Page& page, std::size_t word) {
  if (page.other_read == nullptr) {
    page.other_read = static_cast<Record*>(request.region->pool->take_zeros());
  }
  page.other_read[word] = page.write[word];
}

void check_write(Warp& warp, const Request& request, unsigned lane, Word word, Record current,
                 bool same_value) {
  Page& page = word.page;
  Record& last = page.write[word.index];
  if (same_value && record::overlap(last, current) && !is_ordered(warp, request, lane, last)) {
    last = current | record::kSeveral;
    return;
  }
  check_pair(warp, request, lane, word.index, last, current);
  for (const Record* reads : {page.read, page.other_read}) {
    if (reads != nullptr) check_pair(warp, request, lane, word.index, reads[word.index], current);
  }
  const Clock time = record::clock_of(last);
  const bool stale = request.region->space == Space::kShared && time < warp.block->order.barrier;
  if ((current & record::kStrong) != 0 && last != 0 && !stale) {
    if ((last & record::kStrong) == 0) {
      keep_among_reads(request, page, word.index);
    } else if (!is_ordered(warp, request, lane, last)) {
      return;
    }
  }
  last = current;
}

}  // namespace

void announce_update(Warp& warp, const Request& request) {
  const Region& region = *request.region;
  if (region.space == Space::kGlobal) warp.worker->require_order();
  warp.block->progressed = true;
  if (region.pages == nullptr) return;
  // A library's own kernels order accesses by data dependences too, which this check cannot see.
  if (line_of(warp, *request.instruction) == 0) warp.worker->history.fence(warp, true);
  for_each_lane(request.lanes, [&](unsigned lane) {
    const auto [page, word] = word_at(request, lane);
    if (page.updates == nullptr) page.updates = static_cast<Updates*>(region.pool->take_zeros());
    std::fill_n(page.updates + word, words_in(request.instruction->access.width),
                Updates{warp.worker->history.now(), page.updates[word].atomics});
  });
}

void observe_flags(Warp& warp, const Request& request) {
  for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) {
    std::uint64_t value = 0;
    std::memcpy(&value, request.bytes(lane),
                std::min<std::size_t>(request.instruction->access.width, 8));
    warp.poll(request.address(lane) + value);
    if (request.region->pages == nullptr) return;
    const auto [page, word] = word_at(request, lane);
    if (page.updates == nullptr) return;
    warp.order.acquired = std::max(warp.order.acquired, page.updates[word].latest);
  });
}

void RaceCheck::start_writing(Warp& warp, const Region& region, Page& page) {
  Worker& worker = *warp.worker;
  page.write = static_cast<Record*>(region.pool->take_zeros());
  if (region.space != Space::kGlobal) return;
  worker.regions.note_first_write(region, page);
  if (worker.undo != nullptr) worker.undo->save(region, &page - region.pages);
}

void RaceCheck::check_reads(Warp& warp, const Request& request, unsigned lane, unsigned count,
                            Record first) {
  const std::size_t words = words_in(request.instruction->access.width);
  const auto [page, start] = word_at(request, lane);
  if (is_sealed(page)) warp.worker->require_order();
  for (std::size_t i = 0; i < count * words; ++i) {
    const Record write = page.write[start + i];
    const unsigned reader = lane + i / words;
    // Threads that all store one value may each read it back.
    if ((write & record::kSeveral) != 0 && record::thread_of(write) / kLanes == warp.index)
      continue;
    check_pair(warp, request, reader, start + i, write, first);
  }
}

void RaceCheck::check_writes(Warp& warp, const Request& request, unsigned lane, unsigned count,
                             Record first, const std::byte* values) {
  const std::size_t width = request.instruction->access.width;
  for (unsigned writer = lane; writer < lane + count; ++writer) {
    const bool same_value = values != nullptr &&
                            std::memcmp(request.bytes(writer), values + writer * width, width) == 0;
    const auto [page, start] = word_at(request, writer);
    if (is_sealed(page)) warp.worker->require_order();
    for (std::size_t i = 0; i < words_in(width); ++i) {
      check_write(warp, request, writer, {page, start + i}, first + (writer - lane), same_value);
    }
  }
}

}  // namespace warplab::emulator
