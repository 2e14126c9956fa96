// Buffers too large to send: made on the device, and checked there as closely as Device::scrutiny
// says.
#pragma once

#include <span>

#include "harness/compare.hpp"

namespace warplab {

class Generated {
 public:
  Generated(Device& device, const char* name, std::size_t count, Pattern pattern,
            Placement placement = {});

  const Buffer<float>& buffer() const { return buffer_; }
  float operator[](std::size_t position) const { return pattern_value(pattern_, seed_, position); }

  // Gives every element a new value.
  void refill(Device& device);

  // Exact, for Pattern::kHalves only.
  double sum() const;

 private:
  Buffer<float> buffer_;
  Pattern pattern_;
  std::uint64_t seed_ = 0;
};

// Gives the values from position `first` on. Several threads call it at once.
using BulkReference = std::function<void(std::size_t first, std::span<Expected> values)>;

class Sampler {
 public:
  explicit Sampler(Device& device);

  // A buffer too large for a StandIn to keep is never checked whole, but at both ends and at
  // thousands of random positions.
  void expect_in_bulk(Device& device, const Buffer<float>& buffer, const BulkReference& reference,
                      std::size_t columns = 0) const;

  // `reference` is as a Reference.
  template <class OneValue>
  void expect_values(Device& device, const Buffer<float>& buffer, const OneValue& reference,
                     std::size_t columns = 0) const {
    const auto in_bulk = [&](std::size_t first, std::span<Expected> values) {
      for (Expected& value : values) value = reference(first++);
    };
    expect_in_bulk(device, buffer, in_bulk, columns);
  }

  void expect_unchanged(Device& device, const Generated& input) const;

 private:
  Observed observe_some(Device& device, const Buffer<float>& buffer) const;

  Buffer<std::uint64_t> positions_;
  Buffer<float> values_;
};

}  // namespace warplab
