// Which bytes of memory hold a value: a ByteMask for each 4-byte word.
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

bool is_uniform(const void* bytes, std::size_t size);

void mark_bytes(ByteMask* set, std::size_t offset, std::size_t size, bool is_set);
bool are_all_marked(const ByteMask* set, std::size_t offset, std::size_t size);
void copy_marks(ByteMask* to, std::size_t to_offset, const ByteMask* from, std::size_t from_offset,
                std::size_t size);

}  // namespace warplab::emulator
