// What the checks remember about each 4-byte word of memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warplab::emulator {

inline constexpr std::size_t kWordBytes = 4;
constexpr std::size_t words_in(std::size_t bytes) { return (bytes + kWordBytes - 1) / kWordBytes; }

// One bit for each byte of a word.
using ByteMask = std::uint8_t;
inline constexpr ByteMask kWholeWord = 0xf;

// The bytes that an aligned access covers in each of its words.
constexpr ByteMask bytes_of(std::size_t offset, std::size_t width) {
  return width >= kWordBytes ? kWholeWord : ((1U << width) - 1) << (offset % kWordBytes);
}

// One past access, packed; see checks/access_record.hpp. 0 is none.
using AccessRecord = std::uint64_t;

// Arrays with an entry for each word. All start as zeros.
struct Shadow {
  ByteMask* set = nullptr;  // which bytes hold a value
  AccessRecord* write = nullptr;
  AccessRecord* read = nullptr;
  AccessRecord* other_read = nullptr;  // one that is not ordered before `read`
};

void mark_bytes(ByteMask* set, std::size_t offset, std::size_t size, bool is_set);
void copy_marks(ByteMask* to, std::size_t to_offset, const ByteMask* from, std::size_t from_offset,
                std::size_t size);

}  // namespace warplab::emulator
