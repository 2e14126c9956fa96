#include "emulator/observers/async_copies.hpp"

#include <fmt/core.h>

namespace warplab::emulator {

void AsyncCopies::start(Warp& warp, const Request& request) {
  block_->words.resize(words_in(warp.block->shared_bytes()));
  block_->threads.resize(log_.core().threads_per_block);
  for_each_lane(request.lanes, [&](unsigned lane) {
    const unsigned thread = warp.thread(lane);
    std::fill_n(&block_->words[request.offset(lane) / kWordBytes],
                words_in(request.instruction->access.width),
                Copy{request.instruction, thread, block_->threads[thread].committed});
  });
}

void AsyncCopies::on(const CopiesCommitted& event) {
  block_->threads.resize(log_.core().threads_per_block);
  for_each_lane(event.warp.active,
                [&](unsigned lane) { ++block_->threads[event.warp.thread(lane)].committed; });
}

void AsyncCopies::on(const CopiesAwaited& event) {
  block_->threads.resize(log_.core().threads_per_block);
  for_each_lane(event.warp.active, [&](unsigned lane) {
    Progress& progress = block_->threads[event.warp.thread(lane)];
    if (progress.committed - progress.awaited > event.groups_left)
      progress.awaited = progress.committed - event.groups_left;
  });
}

void AsyncCopies::publish(unsigned first_thread, unsigned count) {
  std::vector<Progress>& threads = block_->threads;
  for (std::size_t i = first_thread;
       i < std::min<std::size_t>(first_thread + count, threads.size()); ++i) {
    threads[i].published = threads[i].awaited;
  }
}

void AsyncCopies::check(Warp& warp, const Request& request) {
  const Access& access = request.instruction->access;
  if (request.region->slot != Region::kSharedMemory || !access.can_race || access.asynchronous)
    return;
  const Instruction* known = nullptr;
  for_each_lane(request.lanes, [&](unsigned lane) {
    for (std::size_t word = 0; word < words_in(access.width); ++word) {
      const Copy& copy = block_->words[request.offset(lane) / kWordBytes + word];
      if (copy.instruction == nullptr || copy.instruction == known ||
          has_lane(access.unused_words, word))
        continue;
      const Progress& progress = block_->threads[copy.thread];
      const bool awaited = copy.group < progress.awaited;
      if (copy.thread == warp.thread(lane) ? awaited : copy.group < progress.published) continue;
      known = copy.instruction;
      const std::uint32_t line = line_of(warp, *request.instruction);
      if (!log_.is_new(warp, "race", line, copy.instruction->line)) return;
      const SourceLine& other = source_line(log_.core(), copy.instruction->line);
      log_.add("race", line,
               fmt::format(
                   "{} {} {}, and the asynchronous copy to it at line {} may not have arrived",
                   name_lane(warp, lane), verb_for(access),
                   describe(warp, request.address(lane), access), other.line),
               awaited ? "A wait covers only the thread's own copies: put __syncthreads() after it."
                       : "A barrier does not wait for copies: commit them and wait, as with "
                         "__pipeline_wait_prior(0), and then call __syncthreads().")
          .other = other;
    }
  });
}

}  // namespace warplab::emulator
