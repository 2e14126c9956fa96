#include "harness/large_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <mutex>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using emulator::StandIn;

// Code that skips one element in a thousand gets past one such sample 2% of the time, and past
// the fifteen of a measurement never.
constexpr std::size_t kRandomPositions = 4096;
constexpr std::size_t kPositionsAtEachEnd = 128;
constexpr std::size_t kPositions = kRandomPositions + 2 * kPositionsAtEachEnd;

constexpr std::size_t kElementsRead = 1 << 18;  // at a time
constexpr std::size_t kElementsCompared = 1 << 10;
constexpr std::size_t kExamples = 3;

bool is_poison(float value) { return std::bit_cast<std::uint32_t>(value) == kPoison; }

struct Mismatches {
  void add(std::size_t position, float value) {
    ++count;
    if (examples.size() < kExamples) examples.emplace_back(position, value);
  }

  std::size_t count = 0;
  std::vector<std::pair<std::size_t, float>> examples;
};

Mismatches compare_stretch(std::span<const float> values, std::size_t first,
                           const BulkReference& reference) {
  Mismatches found;
  std::vector<Expected> room(kElementsCompared, 0.0);
  for (std::size_t done = 0; done < values.size(); done += room.size()) {
    const auto expected = std::span(room).first(std::min(room.size(), values.size() - done));
    reference(first + done, expected);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (!expected[i].allows(values[done + i])) found.add(first + done + i, values[done + i]);
    }
  }
  return found;
}

// Looks at every element, and keeps the first few that are wrong.
Observed observe_wrong(Device& device, const Buffer<float>& buffer,
                       const BulkReference& reference) {
  std::vector<Mismatches> stretches((buffer.size + kElementsRead - 1) / kElementsRead);
  std::mutex one_reader;
  const int threads = device.session().job().threads;
  for_each_in_parallel(
      stretches.size(), threads > 0 ? threads : usable_cores(), [&](std::size_t i) {
        const std::size_t first = i * kElementsRead;
        std::unique_lock lock(one_reader);
        const std::string bytes =
            device.read_bytes({buffer.address + first * sizeof(float),
                               std::min(kElementsRead, buffer.size - first) * sizeof(float)});
        lock.unlock();
        stretches[i] = compare_stretch(values_from<float>(bytes), first, reference);
      });
  Observed observed{buffer.name, buffer.size};
  std::size_t count = 0;
  for (const Mismatches& stretch : stretches) {
    count += stretch.count;
    for (const auto& [position, value] : stretch.examples) {
      observed.positions.push_back(position);
      observed.values.push_back(value);
      observed.unwritten.push_back(is_poison(value));
    }
  }
  observed.summary =
      count > 0 && observed.positions.front() == buffer.size - count
          ? fmt::format("only the first {} of {} elements are right; the rest are ",
                        with_commas(buffer.size - count), with_commas(buffer.size))
          : fmt::format("{} of {} elements are ", with_commas(count), with_commas(buffer.size));
  return observed;
}

}  // namespace

Generated::Generated(Device& device, const char* name, std::size_t count, Pattern pattern,
                     Placement placement)
    : buffer_(device.bare<float>(name, count, placement)), pattern_(pattern) {
  refill(device);
}

void Generated::refill(Device& device) {
  seed_ = device.random().bits();
  device.fill(buffer_, {pattern_, seed_});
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

Observed Sampler::observe_some(Device& device, const Buffer<float>& buffer) const {
  std::vector<std::uint64_t> positions;
  for (std::size_t i = 0; i < std::min(kPositionsAtEachEnd, buffer.size); ++i) {
    positions.insert(positions.end(), {i, buffer.size - 1 - i});
  }
  const bool has_stand_in = device.ask_stand_in(buffer).has_value();
  while (positions.size() < kPositions) {
    const std::uint64_t position = device.random().between(0, buffer.size - 1);
    positions.push_back(has_stand_in ? StandIn::kept_near(position, buffer.size) : position);
  }
  std::sort(positions.begin(), positions.end());
  device.write(positions_, positions);
  const Entry<void(const float*, const std::uint64_t*, float*, std::uint64_t)> gather(
      "probe_gather");
  device.run(gather.launch(covering(kPositions), buffer, positions_, values_, kPositions));

  std::vector<float> values = device.read(values_);
  if (device.scrutiny == Scrutiny::kWhatWasWritten) {
    std::size_t next = 0;
    std::erase_if(positions, [&](std::uint64_t) { return is_poison(values[next++]); });
    std::erase_if(values, is_poison);
  }
  Observed observed = observe(buffer.name, values);
  observed.size = buffer.size;
  observed.positions = positions;
  return observed;
}

void Sampler::expect_in_bulk(Device& device, const Buffer<float>& buffer,
                             const BulkReference& reference, std::size_t columns) const {
  const bool whole =
      device.scrutiny == Scrutiny::kEveryElement && buffer.size <= StandIn::kMostWordsKept;
  Observed observed =
      whole ? observe_wrong(device, buffer, reference) : observe_some(device, buffer);
  observed.columns = columns;
  expect_observed(observed, [&](std::size_t position) {
    Expected expected = 0;
    reference(position, {&expected, 1});
    return expected;
  });
}

void Sampler::expect_unchanged(Device& device, const Generated& input) const {
  if (const auto state = device.ask_stand_in(input.buffer()); state && !state->written) return;
  try {
    expect_values(device, input.buffer(), [&](std::size_t i) { return input[i]; });
  } catch (const CaseFailure& failure) {
    if (failure.topic != "wrong-output") throw;
    throw CaseFailure("input-changed",
                      std::string(input.buffer().name) + " is an input, and was changed");
  }
}

}  // namespace warplab
