// Checks a buffer of any size against a reference, as closely as Device::scrutiny says.
#pragma once

#include "harness/compare.hpp"
#include "harness/device.hpp"

namespace warplab {

// Looks at the elements in `bytes`, of which the first has that position.
using Comparer = std::function<void(std::size_t first, std::string_view bytes, Mismatches& found)>;

// A buffer too large for a StandIn to keep is never checked whole, but at both ends and at
// thousands of random positions.
void expect_compared(Device& device, const Buffer<std::byte>& buffer, std::size_t element_bytes,
                     const Comparer& compare, std::size_t columns);

// reference(position) gives the right value, or an Expected. Where many values are quicker to work
// out together, reference(first, std::span<Expected>) gives those from that position on. For a
// large buffer, several threads call it at once. With `columns`, it is shown as a matrix.
template <class T, class Reference>
void expect_values(Device& device, const Buffer<T>& buffer, const Reference& reference,
                   std::size_t columns = 0) {
  const auto compare = [&](std::size_t first, std::string_view bytes, Mismatches& found) {
    const std::size_t count = bytes.size() / sizeof(T);
    const auto got = [&](std::size_t i) {
      std::array<char, sizeof(T)> element;
      std::memcpy(element.data(), &bytes[i * sizeof(T)], sizeof(T));
      return std::bit_cast<T>(element);
    };
    if constexpr (std::invocable<Reference, std::size_t>) {
      for (std::size_t i = 0; i < count; ++i)
        found.look_at(first + i, got(i), reference(first + i));
    } else {
      std::vector<Expected> wanted(count);
      reference(first, std::span(wanted));
      for (std::size_t i = 0; i < count; ++i) found.look_at(first + i, got(i), wanted[i]);
    }
  };
  expect_compared(device, buffer.template as<std::byte>(), sizeof(T), compare, columns);
}

// Of those that were generated and have no guards. The others are looked at after every run.
void expect_inputs_unchanged(Device& device);

}  // namespace warplab
