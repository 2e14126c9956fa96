// The video instructions that the toolkit's headers use: the SIMD intrinsics' absolute differences,
// and the fused adds and shifts of CUB 2.
#include <algorithm>

#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {
namespace {

void require_unsigned_words(const Decoder& d) {
  for (const std::size_t index : {0, 1, 2}) d.require(d.type(index) == kTypeOf<u32>);
}

template <unsigned Parts, bool Adds>
u32 absolute_differences(u32 a, u32 b, u32 c) {
  constexpr unsigned kBits = 32 / Parts;
  u32 result = Adds ? c : 0;
  for (unsigned shift = 0; shift < 32; shift += kBits) {
    const u32 x = a >> shift & ((1U << kBits) - 1);
    const u32 y = b >> shift & ((1U << kBits) - 1);
    result += (std::max(x, y) - std::min(x, y)) << (Adds ? 0 : shift);
  }
  return result;
}

template <unsigned Parts>
void absolute_difference(Decoder& d) {
  require_unsigned_words(d);
  d.compute(d.has("add") ? lane_by_lane([](u32 a, u32 b, u32 c) {
    return absolute_differences<Parts, true>(a, b, c);
  })
                         : lane_by_lane([](u32 a, u32 b, u32 c) {
                             return absolute_differences<Parts, false>(a, b, c);
                           }));
}

void then_add(Decoder& d, const Operation& operation) {
  require_unsigned_words(d);
  d.require(d.has("add"));
  d.compute(operation);
}

}  // namespace

void add_video_instructions(InstructionTable& table) {
  table["vabsdiff2"] = absolute_difference<2>;
  table["vabsdiff4"] = absolute_difference<4>;
  table["vadd"] = [](Decoder& d) {
    then_add(d, lane_by_lane([](u32 a, u32 b, u32 c) { return a + b + c; }));
  };
  table["vshl"] = [](Decoder& d) {
    d.require(d.has("clamp"));
    then_add(d, lane_by_lane([](u32 a, u32 n, u32 c) { return (n < 32 ? a << n : 0) + c; }));
  };
  table["vshr"] = [](Decoder& d) {
    d.require(d.has("clamp"));
    then_add(d, lane_by_lane([](u32 a, u32 n, u32 c) { return (n < 32 ? a >> n : 0) + c; }));
  };
}

}  // namespace warplab::emulator
