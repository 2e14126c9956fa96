#include "emulator/launch/helpers.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <optional>
#include <thread>

#include "support/parallel.hpp"

namespace warplab::emulator {
namespace {

constexpr unsigned kMostCores = 16;
constexpr unsigned kMostAttempts = 3;
constexpr std::uint64_t kWorkWorthThreads = 200'000;
constexpr std::uint64_t kChunksPerCore = 16;
constexpr std::uint64_t kWorkWorthDeferring = 32;  // for each atomic

std::uint64_t atomics_at(const Page& page, std::size_t word) {
  return page.updates != nullptr ? page.updates[word].atomics : 0;
}

// Whether `other` has touched a word that `written` has written, unless both did so by atomics.
// A page is compared with itself as well: what follows a deferred atomic has not seen its effect.
bool pages_collide(const Page& written, const Page& other) {
  const bool same = &written == &other;
  if (same && written.updates == nullptr) return false;
  for (Record* const* records : {&other.write, &other.read, &other.other_read}) {
    for (std::size_t word = 0; *records != nullptr && word < kPageWords; ++word) {
      const Record theirs = (*records)[word];
      if (written.write[word] == 0 || theirs == 0 || (same && atomics_at(written, word) == 0))
        continue;
      if (records != &other.write || (theirs & written.write[word] & record::kStrong) == 0)
        return true;
    }
  }
  return false;
}

// The most atomics on one word, or none when the cores have collided.
std::optional<std::uint64_t> compare_records(const std::vector<const Races*>& cores) {
  std::uint64_t hottest = 0;
  std::vector<const Page*> pages;
  for (const Races* writer : cores) {
    for (const auto& [allocation, index, written] : writer->written()) {
      pages.clear();
      for (const Races* other : cores) {
        const Page* page = other->page_of(*allocation, index);
        if (page == nullptr) continue;
        if (pages_collide(*written, *page)) return {};
        pages.push_back(page);
      }
      for (std::size_t word = 0; written->updates != nullptr && word < kPageWords; ++word) {
        std::uint64_t atomics = 0;
        for (const Page* page : pages) atomics += atomics_at(*page, word);
        hottest = std::max(hottest, atomics);
      }
    }
  }
  return hottest;
}

// Cores take consecutive blocks a chunk at a time.
struct Attempt {
  Attempt(std::uint64_t first, std::uint64_t end, unsigned cores)
      : first(first),
        end(end),
        chunk_size(std::max<std::uint64_t>(1, (end - first) / (cores * kChunksPerCore))),
        reductions(round_up(end - first, chunk_size) / chunk_size) {}

  void run_chunk(Core& core, std::uint64_t chunk) {
    const std::uint64_t start = first + chunk * chunk_size;
    for (std::uint64_t turn = start; turn < std::min(start + chunk_size, end) && !failed; ++turn) {
      Block& block = core.start_block(turn);
      if (block.run() != Block::kFinished) throw Stop{};
      core.finish_block(block, true);
    }
    reductions[chunk] = std::exchange(core.deferred, {});
  }

  void take_chunks(Core* core) {
    try {
      for (std::uint64_t chunk = 0; (chunk = next_chunk++) < reductions.size();)
        run_chunk(*core, chunk);
    } catch (...) {
      failed = true;
    }
  }

  const std::uint64_t first;
  const std::uint64_t end;
  const std::uint64_t chunk_size;
  std::vector<std::vector<Reduction>> reductions;  // by chunk
  std::atomic<std::uint64_t> next_chunk{0};
  std::atomic<bool> failed{false};
  UndoLog undo;
};

}  // namespace

unsigned allowed_cores() {
  const char* wanted = std::getenv("WARPLAB_EMULATOR_THREADS");
  long cores = wanted != nullptr ? std::strtol(wanted, nullptr, 10) : 0;
  if (cores <= 0) cores = static_cast<int>(usable_cores());
  return std::clamp<long>(cores, 1, kMostCores);
}

Helpers::Helpers() : cores_(allowed_cores()) {}

// Even one helper is faster than the first core, as it keeps fewer records.
bool Helpers::are_worthwhile(const Core& first, std::uint64_t done, std::uint64_t work) const {
  const std::uint64_t left = first.blocks_in_grid - done;
  if (first.needs_order || first.is_sample() || done == 0 || left < 2) return false;
  const std::uint64_t most_reductions = cores_ > 1 ? kMostDeferred / left : 0;
  return work / done >= kWorkWorthThreads / left &&
         first.reductions <= std::min(most_reductions * done, work / kWorkWorthDeferring);
}

bool Helpers::try_to_finish(ObservedCore& first, std::uint64_t done) {
  Outcome outcome = kLearned;
  for (unsigned i = 0; i < kMostAttempts && outcome == kLearned; ++i)
    outcome = attempt(first, done);
  return outcome == kFinished;
}

Helpers::Outcome Helpers::attempt(ObservedCore& first, std::uint64_t done) {
  while (helpers_.size() < cores_) helpers_.push_back(std::make_unique<ObservedCore>());
  Attempt attempt(done, first.blocks_in_grid, cores_);
  std::vector<const Races*> everyone{&first.observers.get<Races>()};
  for (const auto& core : helpers_) {
    Races& races = core->observers.get<Races>();
    races.help(*everyone.front(), attempt.undo);
    everyone.push_back(&races);
    core->observers.get<UnsetValues>().help(first.observers.get<UnsetValues>());
    core->start_launch(first, true);
  }
  std::vector<std::thread> threads;
  try {
    for (std::size_t i = 1; i < std::min(helpers_.size(), attempt.reductions.size()); ++i) {
      threads.emplace_back(&Attempt::take_chunks, &attempt, helpers_[i].get());
    }
  } catch (const std::system_error&) {
    // The threads that did start do all the work.
  }
  attempt.take_chunks(helpers_[0].get());
  for (std::thread& thread : threads) thread.join();

  const std::optional<std::uint64_t> hottest =
      attempt.failed ? std::nullopt : compare_records(everyone);
  if (hottest) {
    first.result.run.hottest_atomic = *hottest;
    for (const auto& core : helpers_) {
      core->close_shortcuts();
      first.result.compiled_segments += core->result.compiled_segments;
      first.observers.get<Counter>().add(core->observers.get<Counter>());
      first.observers.get<TouchedBytes>().add(core->observers.get<TouchedBytes>());
      first.observers.get<PathRecorder>().add(core->observers.get<PathRecorder>());
      first.observers.get<TouchedSpans>().add(core->observers.get<TouchedSpans>());
    }
    for (const std::vector<Reduction>& chunk : attempt.reductions) {
      for (const Reduction& reduction : chunk) reduction.apply();
    }
  } else {
    attempt.undo.restore();
    if (first.launch->watch != nullptr) first.launch->watch->blocks_done = done;
  }
  bool has_learned = false;
  for (const auto& core : helpers_) {
    has_learned |= first.observers.get<Races>().learn_from(core->observers.get<Races>());
    core->end_launch();
  }
  return hottest ? kFinished : has_learned ? kLearned : kFailed;
}

}  // namespace warplab::emulator
