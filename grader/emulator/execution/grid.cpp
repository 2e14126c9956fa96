#include "emulator/execution/grid.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <numbers>
#include <numeric>
#include <thread>

#include "emulator/checks/reports.hpp"
#include "emulator/execution/undo_log.hpp"

namespace warplab::emulator {
namespace {

constexpr unsigned kMostCores = 16;
constexpr std::uint64_t kWorkWorthThreads = 200'000;
constexpr std::uint64_t kChunksPerCore = 16;
constexpr std::uint64_t kFewestSamples = 4;
// Blocks that wait for their predecessors must find them started, so a seed reorders only locally.
constexpr std::uint64_t kShuffleWindow = 64;

unsigned allowed_cores() {
  const char* wanted = std::getenv("WARPLAB_EMULATOR_THREADS");
  long cores = wanted != nullptr ? std::strtol(wanted, nullptr, 10) : 0;
  cpu_set_t allowed;
  if (cores <= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    cores = CPU_COUNT(&allowed);
  return std::clamp<long>(cores, 1, kMostCores);
}

std::uint64_t shuffled_block(const Worker& worker, std::uint64_t turn, std::uint64_t blocks) {
  if (worker.launch->schedule_seed == 0) return turn;
  const std::uint64_t start = turn - turn % kShuffleWindow;
  const std::uint64_t size = std::min(kShuffleWindow, blocks - start);
  const std::uint64_t random = worker.shuffle(~start);
  const std::uint64_t stride = 67 + 4 * (random >> 63);  // a prime above the window's size
  return start + (turn * stride + random % size) % size;
}

// The last two blocks, then the rest in steps of the golden ratio, which spread evenly over rows
// and columns alike.
std::uint64_t sampled_block(std::uint64_t turn, std::uint64_t blocks) {
  if (turn < 2) return blocks - 1 - turn;
  const std::uint64_t rest = blocks - 2;
  auto stride = static_cast<std::uint64_t>(static_cast<double>(rest) / std::numbers::phi);
  while (std::gcd(stride, rest) != 1) ++stride;
  return static_cast<__uint128_t>(turn - 2) * stride % rest;
}

std::uint64_t resident_limit(const Worker& worker) {
  const int by_threads = kThreadsPerMultiprocessor / round_up(worker.threads_per_block, kLanes);
  return kMultiprocessors * std::min(by_threads, kBlocksPerMultiprocessor);
}

bool pages_collide(const Page& written, const Page& other) {
  for (const Record* records : {other.write, other.read, other.other_read}) {
    if (records == nullptr) continue;
    for (std::size_t word = 0; word < kPageWords; ++word) {
      if (written.write[word] != 0 && records[word] != 0) return true;
    }
  }
  return false;
}

}  // namespace

GridRunner::GridRunner() : cores_(allowed_cores()) {}

LaunchResult GridRunner::run(const Job& job) {
  const auto& grid = job.launch->grid;
  const std::uint64_t blocks = std::uint64_t{grid[0]} * grid[1] * grid[2];
  main_.start_launch(job);
  try {
    const std::uint64_t blocks_run = run_in_order(job, blocks);
    main_.tally.summarize(*job.launch, blocks, blocks_run, main_.result.run);
  } catch (const Stop& stop) {
    main_.result.fault = stop.fault;
  } catch (const std::bad_alloc&) {
    const SourceLine& line = job.launch->launched_at;
    main_.result.fault = Fault::kUnsupported;
    main_.result.unsupported.push_back(
        {"a launch too large for this machine's memory", line.file, line.line});
  }
  main_.regions.append_host_visible_writes(main_.result.host_visible_writes);
  main_.end_launch();
  drop_side_effects(main_.result.findings);
  return std::move(main_.result);
}

std::uint64_t GridRunner::run_in_order(const Job& job, std::uint64_t blocks) {
  const bool sampled = !main_.checks_everything();
  std::deque<Block*> waiting;
  std::uint64_t started = 0;
  std::uint64_t finished_work = 0;
  std::uint64_t waiting_work = 0;  // since a block last started or finished
  bool may_use_cores = !sampled;   // even one helper is faster: it keeps fewer records
  for (bool stalled = false; started < blocks || !waiting.empty();) {
    if (waiting.empty() && sampled && started >= kFewestSamples &&
        main_.tally.has_run(job.launch->sample_work)) {
      break;
    }
    if (may_use_cores && waiting.empty() && started > 0 && blocks - started > 1 &&
        finished_work / started >= kWorkWorthThreads / (blocks - started) && !main_.needs_order) {
      if (try_on_all_cores(job, started, blocks)) return blocks;
      may_use_cores = false;
    }
    // A block is started while others are unfinished only when they wait for something.
    Block* block = nullptr;
    if (waiting.empty() ||
        (stalled && started < blocks && waiting.size() < resident_limit(main_))) {
      const std::uint64_t index =
          sampled ? sampled_block(started, blocks) : shuffled_block(main_, started, blocks);
      block = &main_.start_block(index, !waiting.empty());
      ++started;
      waiting_work = 0;
    } else {
      block = waiting.front();
      waiting.pop_front();
    }
    const std::uint64_t work_before = block->work;
    stalled = !block->run();
    if (stalled) {
      main_.require_order();
      waiting.push_back(block);
      waiting_work += block->progressed ? 0 : block->work - work_before;
      if (waiting_work > job.launch->work_limit) block->give_up_waiting();
    } else {
      finished_work += block->work;
      waiting_work = 0;
      main_.blocks.give_back(*block);
    }
  }
  return started;
}

bool GridRunner::try_on_all_cores(const Job& job, std::uint64_t first, std::uint64_t end) {
  while (helpers_.size() < cores_) helpers_.push_back(std::make_unique<Worker>());
  UndoLog undo;
  std::atomic<std::uint64_t> next{first};
  std::atomic<bool> failed{false};
  const std::uint64_t chunk = std::max<std::uint64_t>(1, (end - first) / (cores_ * kChunksPerCore));
  const auto take_blocks = [&](Worker* worker) {
    try {
      for (std::uint64_t start = 0; (start = next.fetch_add(chunk)) < end;) {
        for (std::uint64_t turn = start; turn < std::min(start + chunk, end); ++turn) {
          if (failed.load(std::memory_order_relaxed)) return;
          Block& block = worker->start_block(shuffled_block(*worker, turn, end), false);
          if (!block.run()) throw Stop{};
          worker->blocks.give_back(block);
        }
      }
    } catch (...) {
      failed = true;
    }
  };
  for (const auto& helper : helpers_) helper->start_launch(job, &undo, &main_);
  std::vector<std::thread> threads;
  try {
    for (unsigned i = 1; i < cores_; ++i) threads.emplace_back(take_blocks, helpers_[i].get());
  } catch (const std::system_error&) {
    // The threads that did start do all the work.
  }
  take_blocks(helpers_[0].get());
  for (std::thread& thread : threads) thread.join();

  const bool succeeded = !failed && !workers_collided();
  if (!succeeded) undo.restore();
  for (const auto& helper : helpers_) {
    if (succeeded) main_.tally.add(helper->tally);
    if (succeeded) helper->regions.append_host_visible_writes(main_.result.host_visible_writes);
    helper->end_launch();
  }
  return succeeded;
}

bool GridRunner::workers_collided() const {
  std::vector<const Worker*> workers{&main_};
  for (const auto& helper : helpers_) workers.push_back(helper.get());
  for (const Worker* writer : workers) {
    for (const auto& [allocation, index, page] : writer->regions.written()) {
      for (const Worker* other : workers) {
        const Page* theirs = other == writer ? nullptr : other->regions.page_of(*allocation, index);
        if (theirs != nullptr && pages_collide(*page, *theirs)) return true;
      }
    }
  }
  return false;
}

}  // namespace warplab::emulator
