// Buffers too large to send: filled on the device, and checked at positions drawn after the call.
#pragma once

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

class Sampler {
 public:
  explicit Sampler(Device& device);

  // Looks at both ends and at thousands of random positions.
  void expect_values(Device& device, const Buffer<float>& buffer, const Reference& reference,
                     std::size_t columns = 0) const;
  void expect_unchanged(Device& device, const Generated& input) const;

 private:
  Buffer<std::uint64_t> positions_;
  Buffer<float> values_;
};

}  // namespace warplab
