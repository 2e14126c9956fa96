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
constexpr std::size_t kLongestChain = 32;

// Follows the step of the machine code, which goes on here when it may not run. `mode` is whether
// its loads are sure to come.
const Instruction* note_miss(const Step* step, std::byte* registers, Warp& warp) {
  NativeRun& run = *std::bit_cast<NativeRun*>(step->in[0]);
  run.admit_loads(*warp.core);
  const bool tries_again = step->mode != 0 && run.renew_quiet(warp);
  if (!tries_again) std::bit_cast<HotSegments::Entry*>(step->in[1])->runs_left -= kRunsOfAMiss;
  const Step* next = tries_again ? step - 1 : step + 1;
  [[gnu::musttail]] return next->run(next, registers, warp);
}

Step step_after_miss(NativeRun& run, HotSegments::Entry& entry, bool is_straight) {
  return {.run = note_miss,
          .mode = is_straight ? 1U : 0U,
          .in = {std::bit_cast<std::intptr_t>(&run), std::bit_cast<std::intptr_t>(&entry)}};
}

const Instruction* give_instruction(const Step* step, std::byte*, Warp&) {
  return step->instruction;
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
      entries_[list].push_back({&program.steps[segment.first_steps[list]],
                                has_wide_vectors() ? runs_before_compiling : INT64_MAX});
    }
  }
}

void HotSegments::compile(const Warp& warp, std::uint32_t segment) {
  Entry& entry = entry_of(warp, segment);
  Compiled& compiled = compiled_[&entry];
  if (!compiled.runs.empty()) {
    for (const std::uint32_t later : compiled.chain.later)
      go_back_to_steps(warp, later, first_period_);
    return go_back_to_steps(warp, segment, kRunsToLookAgain);
  }
  compiled = {.period =
                  std::min(kGrowthOfPeriod * std::max(compiled.period, first_period_) + kOddRuns,
                           kLongestPeriod)};
  entry.runs_left = compiled.period;
  compile_steps(warp, segment, compiled);
  entry.chain = compile_chain(warp, segment, false);
  if (!warp.core->launch->finds_overflow) entry.loop = compile_chain(warp, segment, true);
  for (const std::uint32_t later : compiled.chain.later)
    go_back_to_steps(warp, later, first_period_);
  if (!compiled.runs.empty()) ++warp.core->result.compiled_segments;
}

void HotSegments::go_back_to_steps(const Warp& warp, std::uint32_t segment, std::int64_t runs) {
  const Program& program = *warp.core->program;
  Entry& entry = entry_of(warp, segment);
  std::deque<NativeRun>& old = compiled_[&entry].runs;
  for (NativeRun& run : old) run.close(*warp.core);
  old.clear();
  entry = {
      .steps = &program.steps[program.segments[segment].first_steps[warp.others_wait() ? 1 : 0]],
      .runs_left = runs,
      .last_taken = entry.last_taken};
}

void HotSegments::compile_steps(const Warp& warp, std::uint32_t index, Compiled& compiled) {
  const Program& program = *warp.core->program;
  const Segment& segment = program.segments[index];
  Entry& entry = entry_of(warp, index);
  std::vector<Step>& steps = compiled.steps;
  for (std::span rest = program.plain_code_of(segment); !rest.empty();) {
    NativeRun& run = compiled.runs.emplace_back(warp);
    const std::size_t taken = run.add(rest);
    const std::span done = rest.first(std::max<std::size_t>(taken, 1));
    rest = rest.subspan(done.size());
    const std::vector<Step> plain = steps_of(program, done, warp.others_wait());
    const StepHandler code =
        taken != 0 && (plain.size() > 1 || run.last_load() != nullptr)
            ? run.compile({rest.data(), program.code.data() + segment.past_control()},
                          {rest.empty() ? 0 : (2 + plain.size()) * sizeof(Step), sizeof(Step)})
            : nullptr;
    if (code != nullptr)
      steps.append_range(std::array{Step{code}, step_after_miss(run, entry, true)});
    steps.append_range(plain);
    if (code == nullptr) {
      compiled.runs.pop_back();
    } else if (rest.empty()) {
      entry.last_load = run.last_load();
    } else if (run.last_load() != nullptr) {
      steps.push_back({.run = program.tell_quiet_load, .instruction = run.last_load()});
    }
  }
  steps.push_back({end_of_steps});
  entry.steps = steps.data();
}

// It takes the edges that were taken last, but for one that closes the loop.
std::size_t HotSegments::follow(const Warp& warp, std::uint32_t first, std::size_t most,
                                bool may_loop, NativeRun& run, Chain& chain) {
  const Program& program = *warp.core->program;
  chain = {};
  for (std::uint32_t index = first;;) {
    const Segment& segment = program.segments[index];
    const std::span code = program.plain_code_of(segment);
    const Instruction* load_before = run.last_load();
    if (segment.reads_unwritten_register || run.add(code) != code.size())
      return std::max<std::size_t>(chain.later.size(), 1) - 1;
    if (run.last_load() != load_before) chain.last_branch = nullptr;
    const Edge* edge = entry_of(warp, index).last_taken;
    if (may_loop && segment.control == Control::kBranch && segment.targets[0].segment == first)
      edge = segment.targets.data();
    if (chain.later.size() == most || segment.control > Control::kBranch || edge == nullptr ||
        (edge->backward && !(may_loop && edge->segment == first)))
      break;
    if (const Instruction& branch = program.code[segment.end];
        segment.control == Control::kBranch && branch.guard) {
      if (!run.expect(branch.guard, (edge != &segment.next) != branch.guard_negated)) break;
      chain.last_branch = &branch;
    }
    index = chain.later.emplace_back(edge->segment);
    chain.work += program.segments[index].work;
    chain.highest_rank = std::max(chain.highest_rank, edge->rank);
    if (index == first) break;
  }
  return chain.later.size();
}

const HotSegments::Chain* HotSegments::compile_chain(const Warp& warp, std::uint32_t first,
                                                     bool is_loop) {
  const Program& program = *warp.core->program;
  Entry& entry = entry_of(warp, first);
  Compiled& compiled = compiled_[&entry];
  Chain chain;
  const std::size_t length = [&] {
    NativeRun trial(warp);
    return follow(warp, first, kLongestChain, is_loop, trial, chain);
  }();
  if (length == 0 || is_loop != (chain.later[length - 1] == first)) return nullptr;
  NativeRun& run = compiled.runs.emplace_back(warp);
  follow(warp, first, length, is_loop, run, chain);
  const Segment& last = program.segments[chain.later.back()];
  const StepHandler code = run.compile(
      program.code_of(last).subspan(is_loop ? 0 : last.end - last.first), {0, sizeof(Step)});
  if (code == nullptr) {
    compiled.runs.pop_back();
    return nullptr;
  }
  chain.steps = {Step{code},
                 step_after_miss(run, entry, false),
                 {.run = give_instruction, .instruction = program.code.data()}};
  chain.last_load = run.last_load();
  return &((is_loop ? compiled.loop : compiled.chain) = std::move(chain));
}

void HotSegments::close(Core& core) {
  for (auto& [entry, compiled] : compiled_) {
    for (NativeRun& run : compiled.runs) run.close(core);
  }
}

}  // namespace warplab::emulator
