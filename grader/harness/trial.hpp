// One problem for a task, at any size: checked at small ones, and timed at a large one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/outputs.hpp"

namespace warplab {

// The best that the hardware can do. With several parts, the slowest is the limit.
struct Limit {
  std::string name;
  std::vector<Steps> parts;
};

// Checks the submission's last result.
using Verifier = std::function<void(Device&, const Activity&)>;

// Generated inputs get new values before each timed call. That they stay unchanged, and that a
// kernel did the work, is checked without asking.
struct Trial {
  std::string description;  // by default "n = 50,000"
  Clock clock = Clock::kDevice;
  Step submission;
  std::function<Steps()> baseline;        // these two may allocate, and are called only when timing
  std::function<Limit()> limit;           // by default, copying as many bytes as the buffers have
  std::function<void()> refresh = [] {};  // makes any other new inputs
  Verifier verify;
};

// The usual `verify`. The arguments are those of expect_values.
template <class T, class Reference>
Verifier values_are(const Buffer<T>& output, Reference reference, std::size_t columns = 0) {
  return
      [=](Device& device, const Activity&) { expect_values(device, output, reference, columns); };
}

// The usual `baseline`.
inline std::function<Steps()> just(const Step& launch) {
  return [=] { return Steps{launch}; };
}

// Sets a trial up. The work should grow in step with `size`, and any size must be possible.
using TrialMaker = std::function<Trial(Device&, std::size_t size)>;

// The same, with its first buffers that many elements past an aligned address.
TrialMaker shifted(TrialMaker make, std::vector<std::size_t> shifts);

// Checks one call at any size. The emulator samples a call that is too large to run whole, as
// harness/probing.hpp says. A card that has no room or no time for it skips the case.
void check_size(Device& device, std::size_t size, const TrialMaker& make);
void check_sizes(Device& device, std::span<const std::size_t> sizes, const TrialMaker& make);
// With all buffers shifted, and with each alone.
void check_unaligned(Device& device, std::size_t size, const TrialMaker& make);

// Adds a Timing called `name` to the verdict: measured on a card, estimated on the emulator. On
// both, a call has run whole at that size and had every element checked.
void time_trial(Device& device, const std::string& name, std::size_t size, const TrialMaker& make);

// A quick figure for a chart, on the same basis as time_trial's. Checks no result.
double rough_seconds(Device& device, const Steps& steps);

// Limits. `bytes` counts what is read and what is written.
Limit copy_limit(Device& device, std::size_t bytes);
Steps multiply_adds(std::size_t count);
Limit launch_limit();

// Frees all buffers first, and fills in what `make` leaves out.
Trial set_up_trial(Device& device, std::size_t size, const TrialMaker& make);

// One call of the submission, with new inputs before it and the trial's check after.
Activity run_verified(Device& device, const Trial& trial, const Step& call,
                      const RunSettings& settings);

// A trial is first run this much smaller, to learn how long the real size will take.
inline constexpr std::size_t kRehearsalShrink = 256;
constexpr bool needs_rehearsal(std::size_t size) { return size / kRehearsalShrink >= 4096; }

}  // namespace warplab
