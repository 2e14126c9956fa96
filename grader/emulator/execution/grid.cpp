#include "emulator/execution/grid.hpp"

#include <algorithm>
#include <deque>

#include "emulator/checks/reports.hpp"

namespace warplab::emulator {
namespace {

constexpr std::uint64_t kFewestSamples = kEdgeBlocks + 2;
constexpr std::uint64_t kProgressDiscount = 32;

std::uint64_t resident_limit(const Worker& worker) {
  const int by_threads = kThreadsPerMultiprocessor / round_up(worker.threads_per_block, kLanes);
  return kMultiprocessors * std::min(by_threads, kBlocksPerMultiprocessor);
}

}  // namespace

LaunchResult GridRunner::run(const Job& job) {
  pilot_.start_launch(job);
  try {
    const std::uint64_t blocks_run = run_blocks();
    pilot_.tally.summarize(*job.launch, pilot_.blocks_in_grid, blocks_run, pilot_.result.run);
  } catch (const Stop& stop) {
    pilot_.result.fault = stop.fault;
  } catch (const std::bad_alloc&) {
    const SourceLine& line = job.launch->launched_at;
    pilot_.result.fault = Fault::kUnsupported;
    pilot_.result.unsupported.push_back(
        {"a launch too large for this machine's memory", line.file, line.line});
  }
  pilot_.regions.list_accesses(*job.launch, pilot_.result);
  pilot_.end_launch();
  drop_side_effects(pilot_.result.findings);
  return std::move(pilot_.result);
}

std::uint64_t GridRunner::run_blocks() {
  const Launch& launch = *pilot_.launch;
  const std::uint64_t blocks = pilot_.blocks_in_grid;
  std::deque<Block*> waiting;
  std::uint64_t started = 0;
  std::uint64_t finished_work = 0;
  std::uint64_t waiting_work = 0;  // since a block last started or finished
  for (bool stalled = false; started < blocks || !waiting.empty();) {
    if (waiting.empty() && launch.sample_work != 0 && started >= kFewestSamples &&
        pilot_.tally.has_run(launch.sample_work)) {
      break;
    }
    if (helpers_.are_worthwhile(pilot_, started, finished_work)) {
      if (helpers_.try_to_finish(pilot_, started)) return blocks;
      pilot_.require_order();
    }
    // A block is started while others are unfinished only when they wait for something.
    Block* block = nullptr;
    if (waiting.empty() ||
        (stalled && started < blocks && waiting.size() < resident_limit(pilot_))) {
      block = &pilot_.start_block(started++, !waiting.empty());
      waiting_work = 0;
    } else {
      block = waiting.front();
      waiting.pop_front();
    }
    const std::uint64_t work_before = block->work;
    const Block::Outcome outcome = block->run();
    stalled = outcome != Block::kFinished;
    if (stalled) {
      pilot_.require_order();
      waiting.push_back(block);
      // A grid whose blocks all wait for each other has one limit between them.
      waiting_work +=
          (block->work - work_before) / (outcome == Block::kOnlyWaits ? 1 : kProgressDiscount);
      if (waiting_work > launch.work_limit) block->give_up_waiting();
    } else {
      finished_work += block->work;
      waiting_work = 0;
      pilot_.blocks.give_back(*block);
      if (launch.sample_work != 0 && started == kEdgeBlocks && waiting.empty())
        pilot_.tally.note_edges_done();
    }
  }
  return started;
}

}  // namespace warplab::emulator
