// What most tasks must do besides being right, and the sizes at which they usually go wrong.
#pragma once

#include <array>
#include <functional>

#include "harness/device.hpp"

namespace warplab {

inline constexpr std::array<std::size_t, 6> kTinySizes{0, 1, 2, 3, 4, 5};
inline constexpr std::array<std::size_t, 12> kBoundarySizes{31,  32,  33,  127,  128,  129,
                                                            255, 256, 257, 1023, 1024, 1025};
inline constexpr std::array<std::size_t, 3> kPrimeSizes{97, 4099, 262'147};
inline constexpr std::size_t kUsualSize = 50'000;
inline constexpr std::size_t kLargeSize = 20'000'003;  // over 65,535 blocks of 256, and ragged
inline constexpr std::size_t kTimedSize = std::size_t{1} << 26;
inline constexpr std::size_t kHalfABillion = 499'999'999;  // past any fixed grid, and within an int
inline constexpr std::size_t kSizePast32Bits = (std::size_t{1} << 32) + (1 << 28) + 3;

// "n = 50,000"
std::string size_scenario(std::size_t n);

// Fails unless it holds. All of the task's points are then lost.
void require_technique(bool holds, const std::string& what_is_wrong);

// Over all launches. Nothing on a card, which keeps no counts: the emulator has judged them.
std::optional<Counts> counts_in(const Trace& trace);

// Fails a call that launched nothing, or that took more than a few partial results to the host.
void expect_done_on_device(const Activity& activity, std::size_t input_bytes);

// `succeeds` runs the task with the given settings, and checks its result. Fails if that result
// is right even when no kernel runs.
void expect_kernel_needed(Device& device, const std::function<void(const RunSettings&)>& succeeds);

// Fails if running `cycle` again leaves more allocated. A buffer that is kept and reused is fine.
void expect_no_leak(Device& device, const std::function<void()>& cycle);

}  // namespace warplab
