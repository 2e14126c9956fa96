// One large problem, set up once and run many times: timed on a card, counted on the emulator.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/device.hpp"

namespace warplab {

// The best that the hardware can do. With several parts, the slowest is the limit.
struct Limit {
  std::string name;
  std::vector<Steps> parts;
};

struct Trial {
  std::string description;  // "67,108,864 floats"
  Clock clock = Clock::kDevice;
  Step submission;
  std::function<Steps()> baseline;  // these two may allocate, and are called only when timing
  std::function<Limit()> limit;
  std::function<void()> refresh = [] {};        // makes new inputs
  std::function<void(const Activity&)> verify;  // checks the submission's last result
  std::vector<Buffer<float>> covered;           // what any right answer touches from end to end
};

// Sets a trial up for a size, after Device::begin. It must also work for far smaller sizes.
using TrialMaker = std::function<Trial(Device&, std::size_t size)>;

Trial set_up_trial(Device& device, std::size_t size, const TrialMaker& make);

// One call of the submission, with new inputs before it and the trial's check after.
Activity run_verified(Device& device, const Trial& trial, const Step& call,
                      const RunSettings& settings);

// A trial is first run this much smaller, to learn how long the real size will take.
inline constexpr std::size_t kRehearsalShrink = 256;
constexpr bool needs_rehearsal(std::size_t size) { return size / kRehearsalShrink >= 4096; }

// Adds a Timing called `name` to the verdict: measured on a card, estimated on the emulator. On
// both, a call has run whole at that size and had every element checked.
void time_trial(Device& device, const std::string& name, std::size_t size, const TrialMaker& make);

// Checks one call at any size. The emulator samples a call that is too large to run whole, as
// harness/probing.hpp says. A card that has no room or no time for it skips the case.
void check_at_scale(Device& device, std::size_t size, const TrialMaker& make);

// A quick figure for a chart, on the same basis as time_trial's. Checks no result.
double rough_seconds(Device& device, const Steps& steps);

// Limits. `bytes` counts what is read and what is written.
Limit copy_limit(Device& device, std::size_t bytes);
Steps multiply_adds(std::size_t count);
Limit launch_limit();

}  // namespace warplab
