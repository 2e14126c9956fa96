#include "emulator/observers/races.hpp"

#include <fmt/core.h>

#include <cstring>

namespace warplab::emulator {
namespace {

bool is_unused(const Instruction& instruction, std::size_t word) {
  return (instruction.access.unused_words >> word % words_in(instruction.access.width) & 1) != 0;
}

std::string_view race_cause(const Warp& warp, const Access& earlier, const Access& later,
                            unsigned thread, std::uint64_t block) {
  if (block != warp.block->index) {
    return "Blocks run in any order: give each its own elements, use atomics, or put "
           "__threadfence() between the data and the flag that announces it.";
  }
  if (earlier.kind == Access::kStore && later.kind == Access::kStore) {
    return "Several threads store different values in one place: check the index, or use an "
           "atomic.";
  }
  return thread / kLanes == warp.index
             ? "Lanes of a warp need not run in step: put __syncthreads() or __syncwarp() between "
               "the two accesses, or use an atomic if all update one place."
             : "A __syncthreads() is missing between the two accesses, or the update should be an "
               "atomic.";
}

}  // namespace

Races::Word Races::word_at(const Request& request, unsigned lane) const {
  const std::size_t offset = request.offset(lane);
  return {tables_[request.region->slot].pages[offset / kPageBytes],
          offset / kWordBytes % kPageWords};
}

bool Races::is_ordered(const Warp& warp, const Request& request, unsigned lane,
                       Record earlier) const {
  return history_.is_ordered(earlier, block_->order, warp, lane,
                             request.region->space == Space::kShared);
}

void Races::check_pair(Warp& warp, const Request& request, unsigned lane, std::size_t word,
                       Record earlier, Record current) {
  if (!record::overlap(earlier, current) || (earlier & current & record::kStrong) != 0) return;
  if (is_ordered(warp, request, lane, earlier)) return;
  const Program& program = *warp.core->program;
  const Instruction& first = program.code[program.sites[record::site_of(earlier)]];
  if (is_unused(first, word) || is_unused(*request.instruction, word)) return;
  report_race(warp, request, lane, earlier, first);
}

void Races::check_write(Warp& warp, const Request& request, unsigned lane, Word word,
                        Record current, bool same_value) {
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
  const bool stale = request.region->space == Space::kShared && time < block_->order.barrier;
  if ((current & record::kStrong) != 0 && last != 0 && !stale) {
    if ((last & record::kStrong) == 0) {
      // The record of a plain write outlives the first atomic after it, since the next may be
      // unordered.
      if (page.other_read == nullptr)
        page.other_read = static_cast<Record*>(take_zeros(*request.region));
      page.other_read[word.index] = last;
    } else if (!is_ordered(warp, request, lane, last)) {
      return;
    }
  }
  last = current;
}

void Races::announce_update(Warp& warp, const Request& request) {
  const Region& region = *request.region;
  // A library's own kernels order accesses by data dependences too, which this check cannot see.
  if (line_of(warp, *request.instruction) == 0) history_.fence(block_->order, warp, true);
  for_each_lane(request.lanes, [&](unsigned lane) {
    const auto [page, word] = word_at(request, lane);
    if (page.updates == nullptr) page.updates = static_cast<Updates*>(take_zeros(region));
    std::fill_n(page.updates + word, words_in(request.instruction->access.width),
                Updates{history_.now(), page.updates[word].atomics});
  });
}

void Races::observe_flags(Warp& warp, const Request& request) {
  for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) {
    const auto [page, word] = word_at(request, lane);
    if (page.updates == nullptr) return;
    order_of(warp).acquired = std::max(order_of(warp).acquired, page.updates[word].latest);
  });
}

void Races::check_reads(Warp& warp, const Request& request, unsigned lane, unsigned count,
                        Record first) {
  const std::size_t words = words_in(request.instruction->access.width);
  const auto [page, start] = word_at(request, lane);
  if (is_sealed(page)) warp.core->require_order();
  for (std::size_t i = 0; i < count * words; ++i) {
    const Record write = page.write[start + i];
    const unsigned reader = lane + i / words;
    // Threads that all store one value may each read it back.
    if ((write & record::kSeveral) != 0 && record::thread_of(write) / kLanes == warp.index)
      continue;
    check_pair(warp, request, reader, start + i, write, first);
  }
}

void Races::check_writes(Warp& warp, const Request& request, unsigned lane, unsigned count,
                         Record first, const std::byte* values) {
  const std::size_t width = request.instruction->access.width;
  for (unsigned writer = lane; writer < lane + count; ++writer) {
    const auto [page, start] = word_at(request, writer);
    // Memory does not have the values of this request's earlier lanes yet.
    const Record last = page.write[start];
    const unsigned other = record::thread_of(last) % kLanes;
    const bool is_of_this_request =
        ((last ^ first) &
         ~(record::kSeveral | (kLanes - 1) | Record{kWholeWord} << record::kBytesShift)) == 0 &&
        other < writer && has_lane(request.lanes, other) &&
        request.address(other) == request.address(writer);
    const bool same_value =
        values != nullptr &&
        std::memcmp(is_of_this_request ? values + other * width : request.bytes(writer),
                    values + writer * width, width) == 0;
    if (is_sealed(page)) warp.core->require_order();
    for (std::size_t i = 0; i < words_in(width); ++i) {
      check_write(warp, request, writer, {page, start + i}, first + (writer - lane), same_value);
    }
  }
}

void Races::report_race(Warp& warp, const Request& request, unsigned lane, Record earlier,
                        const Instruction& first) {
  const Core& core = *warp.core;
  const Instruction& later = *request.instruction;
  const std::uint32_t line = line_of(warp, later);
  if (!log_.is_new(warp, "race", line, first.line)) return;
  const std::uint64_t block = history_.block_at(record::clock_of(earlier));
  unsigned thread = record::thread_of(earlier);
  if (block == warp.block->index && thread / kLanes == warp.index &&
      request.region->slot == Region::kSharedMemory) {
    // Each line of a reduction's last steps has the same mistake.
    SharedUse& use = use_of(*request.region);
    if (std::exchange(use.raced_in_warp, block_->order.barrier) == block_->order.barrier) return;
  }
  const bool is_self = block == warp.block->index && thread == warp.thread(lane);
  const SourceLine& other = source_line(core, first.line);
  log_.add("race", line,
           fmt::format("{} {} {}, and {} {} it at line {}, with nothing to order them",
                       name_lane(warp, lane), verb_for(later.access),
                       describe(warp, request.address(lane), later.access),
                       is_self ? "another thread" : name_thread(core, thread, block),
                       verb_for(first.access), other.line),
           race_cause(warp, first.access, later.access, thread, block))
      .other = other;
}

}  // namespace warplab::emulator
