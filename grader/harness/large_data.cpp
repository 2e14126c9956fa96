#include "harness/large_data.hpp"

#include <algorithm>

namespace warplab {
namespace {

// Code that skips one element in a thousand gets past one such sample 2% of the time, and past
// the fifteen of a measurement never.
constexpr std::size_t kRandomPositions = 4096;
constexpr std::size_t kPositionsAtEachEnd = 128;
constexpr std::size_t kPositions = kRandomPositions + 2 * kPositionsAtEachEnd;

const Entry<void(float*, std::uint64_t, std::uint32_t, std::uint64_t)> probe_fill("probe_fill");
const Entry<void(const float*, const std::uint64_t*, float*, std::uint64_t)> probe_gather(
    "probe_gather");

}  // namespace

Generated::Generated(Device& device, const char* name, std::size_t count, Pattern pattern,
                     Placement placement)
    : buffer_(device.bare<float>(name, count, placement)), pattern_(pattern) {}

void Generated::refill(Device& device) {
  seed_ = device.random().bits();
  device.run(probe_fill.launch(covering(buffer_.size), buffer_, buffer_.size,
                               static_cast<std::uint32_t>(pattern_), seed_));
}

double Generated::sum() const {
  // One draw holds 16 elements as nibbles, which are added here without unpacking them.
  constexpr std::uint64_t kLowNibbles = 0x0f0f0f0f0f0f0f0f;
  const std::size_t draws = buffer_.size / 16;
  std::uint64_t nibbles = 0;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::uint64_t bits = scramble(seed_, draw);
    nibbles += ((bits & kLowNibbles) + (bits >> 4 & kLowNibbles)) * 0x0101010101010101 >> 56;
  }
  double total = static_cast<double>(nibbles) - 7.5 * 16 * static_cast<double>(draws);
  for (std::size_t i = draws * 16; i < buffer_.size; ++i) total += (*this)[i];
  return total;
}

Sampler::Sampler(Device& device)
    : positions_(device.bare<std::uint64_t>("positions", kPositions)),
      values_(device.bare<float>("samples", kPositions)) {}

void Sampler::expect_values(Device& device, const Buffer<float>& buffer, const Reference& reference,
                            std::size_t columns) const {
  std::vector<std::uint64_t> positions;
  for (std::size_t i = 0; i < std::min(kPositionsAtEachEnd, buffer.size); ++i) {
    positions.insert(positions.end(), {i, buffer.size - 1 - i});
  }
  while (positions.size() < kPositions) {
    positions.push_back(device.random().between(0, buffer.size - 1));
  }
  std::sort(positions.begin(), positions.end());
  device.write(positions_, positions);
  device.run(probe_gather.launch(covering(kPositions), buffer, positions_, values_, kPositions));

  Observed observed = observe(buffer.name, device.read(values_));
  observed.size = buffer.size;
  observed.positions = positions;
  observed.columns = columns;
  expect_observed(observed, reference);
}

void Sampler::expect_unchanged(Device& device, const Generated& input) const {
  try {
    expect_values(device, input.buffer(), [&](std::size_t i) { return input[i]; });
  } catch (const CaseFailure& failure) {
    if (failure.topic != "wrong-output") throw;
    throw CaseFailure("input-changed",
                      std::string(input.buffer().name) + " is an input, and was changed");
  }
}

}  // namespace warplab
