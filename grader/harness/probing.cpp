#include "harness/probing.hpp"

#include <algorithm>

#include "emulator/execution/launch.hpp"
#include "harness/expectations.hpp"

namespace warplab {
namespace {

// Warp instructions in a sample. A grid with many spare blocks needs the larger ones.
constexpr std::array<std::uint64_t, 3> kSampleWork{500'000, 8'000'000, 64'000'000};
constexpr std::uint64_t kLongestSampledBlock = 100'000'000;
constexpr double kLeastShareMoved = 0.8;
constexpr double kLeastShareReached = 0.97;
constexpr std::uint64_t kMostWorkingMemory = std::uint64_t{2} << 30;
constexpr std::uint64_t kMostWorkOfInstruction = 16;

bool seems_to_cover(const Device& device, const Usage& usage) {
  const Trace& trace = device.trace();
  double needed = 0;
  for (const Buffer<std::byte>& buffer : device.covered()) needed += buffer.size;
  double moved = usage.device_bytes;
  for (const KernelRun& kernel : trace.kernels) moved += kernel.moved_bytes;
  const auto is_reached = [&](const Buffer<std::byte>& buffer) {
    const double near_end = kLeastShareReached * buffer.size;
    for (const KernelRun& kernel : trace.kernels) {
      for (const Reach& reach : kernel.reach) {
        if (reach.buffer == buffer.name && reach.offset >= near_end) return true;
      }
    }
    return usage.device_bytes >= 2 * near_end;  // a copy may have taken a kernel's place
  };
  return usage.launches > 0 && moved >= kLeastShareMoved * needed &&
         std::ranges::all_of(device.covered(), is_reached);
}

bool has_read_a_lost_word(Device& device) {
  return std::ranges::any_of(device.covered(), [&](const Buffer<std::byte>& buffer) {
    const auto state = device.ask_stand_in(buffer);
    return state && state->read_a_lost_word;
  });
}

bool values_seem_right(Device& device, const Trial& trial, const Activity& activity) {
  // Such code computes from what the blocks outside the sample should have written.
  if (activity.usage.allocated_bytes > kMostWorkingMemory || has_read_a_lost_word(device))
    return true;
  device.scrutiny = Scrutiny::kWhatWasWritten;
  try {
    trial.verify(device, activity);
    return true;
  } catch (const CaseFailure&) {
    return false;
  }
}

// The emulator then counts as unable to run the code, which leaves it to a card or a human.
[[noreturn]] void give_up(Device& device, const std::string& obstacle) {
  const std::string feature = device.scenario() + " for code that " + obstacle;
  device.verdict().unsupported.push_back({feature});
  throw CaseSkipped("the emulator cannot run " + feature);
}

bool passes_probe(Device& device, std::size_t size, const TrialMaker& make) {
  std::uint64_t working_memory = 0;
  for (const std::uint64_t work : kSampleWork) {
    const Trial trial = set_up_trial(device, size, make);
    trial.refresh();
    const std::optional<Activity> activity = device.sample(
        {trial.submission},
        {.sample_work = work, .work_limit = kLongestSampledBlock, .finds_overflow = true});
    if (!activity) break;
    working_memory = activity->usage.allocated_bytes;
    if (!seems_to_cover(device, activity->usage)) continue;
    if (values_seem_right(device, trial, *activity)) return true;
    break;
  }
  if (working_memory > kMostWorkingMemory) give_up(device, "needs gigabytes of working memory");
  return false;
}

}  // namespace

std::uint64_t work_limit_for(Device& device, std::size_t size, const TrialMaker& make) {
  std::uint64_t instructions = 0;
  std::size_t shrink = 1;
  while (size / shrink > 2 * kPrimeSizes.back()) shrink *= 2;
  if (shrink > 1) {
    const Trial trial = set_up_trial(device, size / shrink, make);
    trial.refresh();
    device.run(trial.submission,
               {.work_limit = kMostWorkOfInstruction * emulator::kDefaultWorkLimit});
    for (const KernelRun& kernel : device.trace().kernels) {
      instructions += kernel.counts.instructions;
    }
  }
  return 2 * emulator::kDefaultWorkLimit + kMostWorkOfInstruction * instructions * shrink;
}

void emulate_at_scale(Device& device, std::size_t size, const TrialMaker& make) {
  if (size > kTimedSize && passes_probe(device, size, make)) return;
  const std::uint64_t work_limit = work_limit_for(device, size, make);
  const Trial trial = set_up_trial(device, size, make);
  trial.refresh();
  const Activity activity = device.run(trial.submission, {.work_limit = work_limit});
  if (has_read_a_lost_word(device)) give_up(device, "reads back what it wrote");
  if (size > UINT32_MAX)
    device.describe(device.scenario() + ", which no int or unsigned can count");
  trial.verify(device, activity);
}

}  // namespace warplab
