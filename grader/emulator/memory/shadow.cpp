#include "emulator/memory/shadow.hpp"

#include <cstring>

namespace warplab::emulator {
namespace {

void mark_byte(ByteMask* set, std::size_t offset, bool is_set) {
  ByteMask& word = set[offset / kWordBytes];
  word = is_set ? word | bytes_of(offset, 1) : word & ~bytes_of(offset, 1);
}

}  // namespace

void mark_bytes(ByteMask* set, std::size_t offset, std::size_t size, bool is_set) {
  std::size_t end = offset + size;
  while (offset < end && offset % kWordBytes != 0) mark_byte(set, offset++, is_set);
  while (offset < end && end % kWordBytes != 0) mark_byte(set, --end, is_set);
  std::memset(set + offset / kWordBytes, is_set ? kWholeWord : 0, (end - offset) / kWordBytes);
}

bool is_uniform(const void* bytes, std::size_t size) {
  return size == 0 || std::memcmp(bytes, static_cast<const std::byte*>(bytes) + 1, size - 1) == 0;
}

bool are_all_marked(const ByteMask* set, std::size_t offset, std::size_t size) {
  const auto is_marked = [&](std::size_t byte) {
    return (set[byte / kWordBytes] & bytes_of(byte, 1)) != 0;
  };
  std::size_t end = offset + size;
  while (offset < end && offset % kWordBytes != 0) {
    if (!is_marked(offset++)) return false;
  }
  while (offset < end && end % kWordBytes != 0) {
    if (!is_marked(--end)) return false;
  }
  const ByteMask* words = set + offset / kWordBytes;
  const std::size_t count = (end - offset) / kWordBytes;
  return count == 0 || (words[0] == kWholeWord && is_uniform(words, count));
}

void copy_marks(ByteMask* to, std::size_t to_offset, const ByteMask* from, std::size_t from_offset,
                std::size_t size) {
  std::size_t done = 0;
  if (to_offset % kWordBytes == 0 && from_offset % kWordBytes == 0) {
    std::memmove(to + to_offset / kWordBytes, from + from_offset / kWordBytes, size / kWordBytes);
    done = size - size % kWordBytes;
  }
  for (; done < size; ++done) {
    const std::size_t source = from_offset + done;
    mark_byte(to, to_offset + done, (from[source / kWordBytes] & bytes_of(source, 1)) != 0);
  }
}

}  // namespace warplab::emulator
