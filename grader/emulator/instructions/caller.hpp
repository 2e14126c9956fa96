// One thread's call of a function that the CUDA runtime gives to kernels.
#pragma once

#include <cstring>

#include "emulator/execution/request.hpp"
#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {

inline constexpr std::size_t kLongestField = 1 << 16;

struct Caller {
  Warp& warp;
  const Instruction& instruction;
  const Call& call;
  unsigned lane;

  std::byte* bytes_of(const Placed& place) const {
    return warp.frame->locals() + warp.frame->local_offset(lane, place.offset);
  }

  u64 argument(std::size_t index) const {
    u64 value = 0;
    if (index >= call.arguments.size()) return value;
    std::memcpy(&value, bytes_of(call.arguments[index]), std::min(call.arguments[index].size, 8U));
    return value;
  }

  template <class T>
  T read(Address address) const {
    Region scratch;
    T value{};
    const Region* region = find_region(warp, address, sizeof value, scratch);
    if (region == nullptr) {
      stray(warp, instruction, lane, address);
      return value;
    }
    if (warp.watched)
      warp.core->tell(PrintfReads{warp, instruction, *region, lane, address, sizeof value});
    std::memcpy(static_cast<void*>(&value), region->bytes_at(address, lane), sizeof value);
    return value;
  }

  std::string text(Address address, std::size_t longest = kLongestField) const {
    if (address == 0) return "(null)";
    std::string letters;
    while (letters.size() < longest) {
      const char letter = read<char>(address++);
      if (letter == '\0') break;
      letters += letter;
    }
    return letters;
  }
};

using Builtin = u64 (*)(const Caller&);

Address allocate_on_heap(const Caller& caller, u64 bytes);
u64 free_on_heap(const Caller& caller);

// Of dynamic parallelism and conditional graphs; null for any other name.
Builtin launching_builtin(std::string_view name);

}  // namespace warplab::emulator
