#include "emulator/execution/hot_segments.hpp"

#include "emulator/execution/core.hpp"
#include "emulator/execution/steps.hpp"

namespace warplab::emulator {
namespace {

constexpr std::int64_t kLongestPeriod = 250'007;
constexpr std::int64_t kGrowthOfPeriod = 8;
constexpr std::int64_t kOddRuns = 37;         // or it could always be compiled at a picture's edge
constexpr std::int64_t kRunsToLookAgain = 8;  // only steps keep the shortcuts up to date
constexpr std::int64_t kRunsOfAMiss = 4;

// Where machine code goes on when it may not run.
void note_miss(const Step& step, std::byte*, Warp& warp) {
  std::bit_cast<NativeRun*>(step.in[0])->admit_loads(*warp.core);
  std::bit_cast<HotSegments::Entry*>(step.in[1])->runs_left -= kRunsOfAMiss;
}

}  // namespace

std::int64_t usual_runs_before_compiling() {
  const char* wanted = std::getenv("WARPLAB_EMULATOR_COMPILE_AFTER");
  return wanted != nullptr ? std::strtoll(wanted, nullptr, 10) : 2000;
}

void HotSegments::start_launch(const Program& program, std::int64_t runs_before_compiling) {
  first_period_ = runs_before_compiling;
  for (std::size_t list = 0; list < entries_.size(); ++list) {
    entries_[list].clear();
    for (const Segment& segment : program.segments) {
      entries_[list].push_back({program.steps.data() + segment.first_steps[list],
                                has_wide_vectors() ? runs_before_compiling : INT64_MAX});
    }
  }
}

void HotSegments::compile(const Warp& warp, std::uint32_t segment_index, Entry& entry) {
  const Program& program = *warp.core->program;
  const Segment& segment = program.segments[segment_index];
  auto& [steps, runs, period] = compiled_[&entry];
  const bool others_wait = warp.active != warp.live;
  if (!runs.empty()) {
    for (NativeRun& run : runs) run.close(*warp.core);
    runs.clear();
    entry = {&program.steps[segment.first_steps[others_wait ? 1 : 0]], kRunsToLookAgain};
    return;
  }
  steps.clear();
  const Instruction* last_load = nullptr;
  const Instruction* end = program.code.data() + segment.end;
  for (const Instruction* next = program.code.data() + segment.first; next != end;) {
    NativeRun& run = runs.emplace_back(warp, segment, next);
    const Instruction* first = std::exchange(next, std::max(run.end(), next + 1));
    const std::vector<Step> plain = steps_of(program, {first, next}, others_wait);
    const bool is_worthwhile = plain.size() > 1 || run.last_load() != nullptr;
    const StepHandler code =
        is_worthwhile && run.end() != first
            ? run.compile({next == end ? 0 : (2 + plain.size()) * sizeof(Step), sizeof(Step)})
            : nullptr;
    if (code != nullptr) {
      steps.push_back({code});
      steps.push_back(
          {.run = plain_step<note_miss>,
           .in = {std::bit_cast<std::intptr_t>(&run), std::bit_cast<std::intptr_t>(&entry)}});
    }
    steps.append_range(plain);
    if (code == nullptr) {
      runs.pop_back();
    } else if (next == end) {
      last_load = run.last_load();
    } else if (run.last_load() != nullptr) {
      steps.push_back({.run = program.tell_quiet_load, .instruction = run.last_load()});
    }
  }
  steps.push_back({end_of_steps});
  period = std::min(kGrowthOfPeriod * std::max(period, first_period_) + kOddRuns, kLongestPeriod);
  entry = {steps.data(), period, last_load};
}

void HotSegments::close(Core& core) {
  for (auto& [entry, compiled] : compiled_) {
    for (NativeRun& run : compiled.runs) run.close(core);
  }
}

}  // namespace warplab::emulator
