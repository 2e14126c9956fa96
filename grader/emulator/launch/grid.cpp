#include "emulator/launch/grid.hpp"

#include <algorithm>
#include <deque>

namespace warplab::emulator {
namespace {

constexpr std::uint64_t kFewestSamples = kEdgeBlocks + 2;
constexpr std::uint64_t kProgressDiscount = 32;

std::uint64_t resident_limit(const Core& core) {
  const estimate::Card& card = estimate::emulated_card();
  return std::uint64_t{1} * card.multiprocessors * card.blocks_that_fit({core.threads_per_block});
}

}  // namespace

LaunchResult GridRunner::run(const Grid& grid) {
  if (grid.launch->watch != nullptr) grid.launch->watch->blocks_done = 0;
  first_.start_launch(grid, false);
  try {
    const std::uint64_t blocks_run = run_blocks();
    first_.close_shortcuts();
    std::uint64_t& hottest = first_.result.run.hottest_atomic;
    hottest = std::max(hottest, first_.observers.get<Races>().hottest_atomic());
    first_.observers.get<Counter>().summarize(blocks_run, first_.result);
    if (grid.recording != nullptr) {
      auto& recorder = first_.observers.get<PathRecorder>();
      first_.result.samples = recorder.take_samples();
      first_.result.longest_clock = recorder.longest_clock();
      first_.result.spans = first_.observers.get<TouchedSpans>().list_seen();
    }
  } catch (const Stop& stop) {
    first_.result.fault = stop.fault;
  } catch (const std::bad_alloc&) {
    const SourceLine& line = grid.launch->launched_at;
    first_.result.fault = Fault::kUnsupported;
    first_.result.unsupported.push_back(
        {"a launch too large for this machine's memory", line.file, line.line});
  }
  first_.result.uses = first_.observers.get<TouchedBytes>().list();
  first_.result.touched = first_.observers.get<TouchedSpans>().list();
  first_.end_launch();
  drop_side_effects(first_.result.findings);
  return std::move(first_.result);
}

std::uint64_t GridRunner::run_blocks() {
  const Launch& launch = *first_.launch;
  const std::uint64_t blocks = first_.blocks_in_grid;
  Counter& counter = first_.observers.get<Counter>();
  std::deque<Block*> waiting;
  std::uint64_t started = 0;
  std::uint64_t finished_work = 0;
  std::uint64_t waiting_work = 0;  // since a block last started or finished
  // Helpers give up at a finding that is new, so after one they may do better.
  std::size_t findings_to_try_helpers = 0;
  for (bool stalled = false; started < blocks || !waiting.empty();) {
    if (waiting.empty() && launch.sample_work != 0 && started >= kFewestSamples &&
        counter.has_run(launch.sample_work)) {
      break;
    }
    const std::size_t findings = first_.result.findings.size();
    if (findings >= findings_to_try_helpers &&
        helpers_.are_worthwhile(first_, started, finished_work)) {
      if (helpers_.try_to_finish(first_, started)) return blocks;
      findings_to_try_helpers = findings + 1;
    }
    // A block is started while others are unfinished only when they wait for something.
    Block* block = nullptr;
    if (waiting.empty() ||
        (stalled && started < blocks && waiting.size() < resident_limit(first_))) {
      block = &first_.start_block(started++);
      waiting_work = 0;
    } else {
      block = waiting.front();
      waiting.pop_front();
    }
    const std::uint64_t work_before = block->work;
    const Block::Outcome outcome = block->run();
    stalled = outcome != Block::kFinished;
    if (stalled) {
      first_.require_order();
      waiting.push_back(block);
      // A grid whose blocks all wait for each other has one limit between them.
      waiting_work +=
          (block->work - work_before) / (outcome == Block::kOnlyWaits ? 1 : kProgressDiscount);
      if (waiting_work > launch.work_limit) block->give_up_waiting();
    } else {
      finished_work += block->work;
      waiting_work = 0;
      first_.finish_block(*block, waiting.empty());
      if (launch.sample_work != 0 && started == kEdgeBlocks && waiting.empty())
        counter.note_edges_done();
    }
  }
  return started;
}

}  // namespace warplab::emulator
