#include "harness/outputs.hpp"

#include <algorithm>
#include <mutex>

#include "support/parallel.hpp"

namespace warplab {
namespace {

using emulator::StandIn;

// Code that skips one element in a thousand gets past one such sample 2% of the time, and past
// the fifteen of a measurement never.
constexpr std::size_t kRandomPositions = 4096;
constexpr std::size_t kPositionsAtEachEnd = 128;
constexpr std::size_t kElementsRead = 1 << 18;  // at a time
constexpr std::size_t kElementsCompared = 1 << 12;

Mismatches look_at_all(Device& device, const Buffer<std::byte>& buffer, std::size_t element_bytes,
                       const Comparer& compare) {
  const std::size_t stretch = kElementsRead * element_bytes;
  std::vector<Mismatches> stretches((buffer.size + stretch - 1) / stretch);
  std::mutex one_reader;
  const auto look = [&](std::size_t i) {
    std::unique_lock lock(one_reader);
    const std::string bytes = device.read_bytes(
        {buffer.address + i * stretch, std::min(stretch, buffer.size - i * stretch)});
    lock.unlock();
    Mismatches found;
    for (std::size_t done = 0; done * element_bytes < bytes.size(); done += kElementsCompared) {
      compare(
          i * kElementsRead + done,
          std::string_view(bytes).substr(done * element_bytes, kElementsCompared * element_bytes),
          found);
    }
    stretches[i] = found;
  };
  const int threads = device.session().job().threads;
  for_each_in_parallel(
      stretches.size(),
      std::min<std::size_t>(stretches.size(), threads > 0 ? threads : usable_cores()), look);
  Mismatches all;
  for (const Mismatches& found : stretches) all.append(found);
  return all;
}

std::vector<std::uint64_t> draw_positions(Device& device, const Buffer<std::byte>& buffer,
                                          std::size_t element_bytes) {
  const std::size_t size = buffer.size / element_bytes;
  std::vector<std::uint64_t> positions;
  for (std::size_t i = 0; i < kPositionsAtEachEnd; ++i)
    positions.insert(positions.end(), {i, size - 1 - i});
  for (std::size_t i = 0; i < kRandomPositions; ++i)
    positions.push_back(device.random().between(0, size - 1));
  if (device.ask_stand_in(buffer)) {
    const std::uint64_t words = (buffer.size + 3) / 4;
    for (std::uint64_t& position : positions)
      position = StandIn::kept_near(position * element_bytes / 4, words) * 4 / element_bytes;
    // A struct can lie across the edge of what is kept.
    std::erase_if(positions, [&](std::uint64_t position) {
      return !StandIn::keeps(position * element_bytes / 4, words) ||
             !StandIn::keeps(((position + 1) * element_bytes - 1) / 4, words);
    });
  }
  std::ranges::sort(positions);
  return positions;
}

Mismatches look_at_some(Device& device, const Buffer<std::byte>& buffer, std::size_t element_bytes,
                        const Comparer& compare) {
  const std::vector<std::uint64_t> positions = draw_positions(device, buffer, element_bytes);
  const std::string bytes = device.gather(buffer, element_bytes, positions);
  Mismatches found;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const auto element = std::string_view(bytes).substr(i * element_bytes, element_bytes);
    if (device.scrutiny != Scrutiny::kWhatWasWritten ||
        !Mismatches::is_poison(element, positions[i]))
      compare(positions[i], element, found);
  }
  return found;
}

}  // namespace

void expect_compared(Device& device, const Buffer<std::byte>& buffer, std::size_t element_bytes,
                     const Comparer& compare, std::size_t columns) {
  const std::size_t size = buffer.size / element_bytes;
  const bool is_small = size <= kMostElementsOfASummary;
  // A summary of a large call needs all of its blocks.
  if (is_small && device.scrutiny == Scrutiny::kWhatWasWritten) return;
  const bool is_whole = is_small || (device.scrutiny == Scrutiny::kEveryElement &&
                                     buffer.size <= 4 * StandIn::kMostWordsKept);
  (is_whole ? look_at_all : look_at_some)(device, buffer, element_bytes, compare)
      .expect_none(buffer.name, size, columns);
}

void expect_inputs_unchanged(Device& device) {
  for (const Device::GeneratedInput& input : device.generated_inputs()) {
    if (input.is_guarded) continue;
    if (const auto state = device.ask_stand_in(input.buffer); state && !state->written) continue;
    const Filling filling = *input.filling;
    try {
      filling.with_type([&]<class Number>(Number) {
        expect_values(device, input.buffer.as<Number>(), [=](std::size_t i) {
          return pattern_value<Number>(filling.pattern, filling.seed, i);
        });
      });
    } catch (const CaseFailure& failure) {
      if (failure.topic != "wrong-output") throw;
      throw CaseFailure("input-changed",
                        std::string(input.buffer.name) + " is an input, and was changed");
    }
  }
}

}  // namespace warplab
