#include "emulator/execution/steps.hpp"

#include <cfenv>
#include <ranges>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "emulator/execution/path.hpp"

namespace warplab::emulator {
namespace {

void set_rounding(Rounding rounding) {
  static constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const int mode = kModes[static_cast<int>(rounding)];
#ifdef __x86_64__
  // fesetround also sets the x87 unit, which takes 50 times as long. Flags that are set stay cheap.
  _mm_setcsr(_MM_MASK_MASK | _MM_EXCEPT_MASK | mode << 3);
#else
  std::fesetround(mode);
#endif
}

void change_rounding(const Step& step, std::byte*, Warp&) {
  set_rounding(static_cast<Rounding>(step.mode));
}

template <class T>
void commit_scratch(const Step& step, std::byte* registers, Warp& warp) {
  copy_lanes(reinterpret_cast<T*>(registers + step.out),
             reinterpret_cast<const T*>(registers + Frame::kScratchOffset), warp.active);
}

void commit_active(const Warp& warp, const Operand& result, const void* values) {
  using Wide = std::uint64_t;
  using Narrow = std::uint32_t;
  if (result.bytes == 8) {
    copy_lanes(warp.at<Wide>(result), static_cast<const Wide*>(values), warp.active);
  } else {
    copy_lanes(warp.at<Narrow>(result), static_cast<const Narrow*>(values), warp.active);
  }
}

const Instruction* run_guarded(const Step* step, std::byte* registers, Warp& warp) {
  const LaneMask lanes = std::exchange(warp.active, passing_guard(warp, *step->instruction));
  if (warp.active != 0) step->instruction->execute(warp, *step->instruction);
  warp.active = lanes;
  if (warp.watched) return step->instruction + 1;
  [[gnu::musttail]] return step[1].run(step + 1, registers, warp);
}

void add_steps(std::vector<Step>& steps, const Program& program, const Instruction& instruction,
               bool others_wait) {
  const bool needs_commit = others_wait && instruction.spare_lanes == 0 && instruction.step_is_wide;
  const bool is_load = instruction.access.kind == Access::kLoad;
  if (instruction.guard || instruction.step == nullptr || (needs_commit && is_load)) {
    steps.push_back(
        {.run = instruction.guard ? run_guarded : run_instruction, .instruction = &instruction});
    return;
  }
  const auto out = static_cast<std::int32_t>(instruction.out[0].offset);
  Step step{instruction.step, needs_commit ? Frame::kScratchOffset : out, instruction.access.site};
  step.instruction = &instruction;
  for (std::size_t i = 0; i < step.in.size(); ++i) {
    const Operand& operand = instruction.in[i];
    step.in[i] = operand.offset + (operand.bank == Operand::kRegisters
                                       ? -Step::kBias
                                       : reinterpret_cast<std::intptr_t>(program.constants.data()));
  }
  const auto round = [&](Rounding rounding) {
    if (instruction.rounding == Rounding::kNearest) return;
    steps.push_back({plain_step<change_rounding>, 0, static_cast<std::uint32_t>(rounding)});
  };
  round(instruction.rounding);
  steps.push_back(step);
  round(Rounding::kNearest);
  if (!needs_commit) return;
  steps.push_back({instruction.out[0].bytes == 8 ? step_of<commit_scratch<std::uint64_t>>()
                                                 : step_of<commit_scratch<std::uint32_t>>(),
                   out});
}

}  // namespace

void commit(const Warp& warp, const Operand& result, const void* values) {
  static const auto variant = vectorized<commit_active>();
  variant(warp, result, values);
}

void run_as_step(Warp& warp, const Instruction& instruction) {
  std::array<Step, 2> steps{{{instruction.step}, {end_of_steps}}};
  for (std::size_t i = 0; i < steps[0].in.size(); ++i)
    steps[0].in[i] = reinterpret_cast<std::intptr_t>(warp.at<void>(instruction.in[i]));
  const bool is_direct =
      !instruction.step_is_wide || (warp.active | instruction.spare_lanes) == kAllLanes;
  std::byte* result = is_direct ? warp.at<std::byte>(instruction.out[0])
                                : reinterpret_cast<std::byte*>(warp.scratch.data());
  const bool rounds = instruction.rounding != Rounding::kNearest;
  if (rounds) set_rounding(instruction.rounding);
  instruction.step(steps.data(), result, warp);
  if (rounds) set_rounding(Rounding::kNearest);
  if (!is_direct) commit(warp, instruction.out[0], result);
}

const Instruction* run_instruction(const Step* step, std::byte* registers, Warp& warp) {
  step->instruction->execute(warp, *step->instruction);
  if (warp.watched) return step->instruction + 1;
  [[gnu::musttail]] return step[1].run(step + 1, registers, warp);
}

std::vector<Step> steps_of(const Program& program, std::span<const Instruction> code,
                           bool others_wait) {
  std::vector<Step> steps;
  for (const Instruction& instruction : code) {
    if (instruction.execute != do_nothing) add_steps(steps, program, instruction, others_wait);
  }
  bool load_follows = false;
  for (Step& step : std::views::reverse(steps)) {
    if (step.run == run_instruction || step.run == run_guarded) {
      load_follows = false;
    } else if (step.instruction != nullptr && step.instruction->access.kind == Access::kLoad) {
      step.is_last_load = !std::exchange(load_follows, true);
    }
  }
  return steps;
}

void plan_steps(Program& program) {
  for (const bool others_wait : {false, true}) {
    for (Segment& segment : program.segments) {
      segment.first_steps[others_wait ? 1 : 0] = program.steps.size();
      program.steps.append_range(steps_of(program, program.plain_code_of(segment), others_wait));
      program.steps.push_back({end_of_steps});
    }
  }
}

}  // namespace warplab::emulator
