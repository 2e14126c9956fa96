#include "emulator/observers/undo_log.hpp"

#include <algorithm>
#include <cstring>

namespace warplab::emulator {

void UndoLog::save(const Region& region, std::size_t page, PagePool& pool) {
  Allocation& allocation = *region.allocation;
  const Address group = region.origin + page / 64 * 64 * kPageBytes;
  Shard& shard = shards_[group / (64 * kPageBytes) % shards_.size()];
  const std::lock_guard lock(shard.mutex);
  std::uint64_t& saved = shard.saved[group];
  const std::uint64_t bit = std::uint64_t{1} << page % 64;
  if ((saved & bit) != 0) return;

  const Address start = region.origin + page * kPageBytes;
  const std::size_t offset = std::max(start, allocation.base) - allocation.base;
  const std::size_t end = std::min(start + kPageBytes - allocation.base, allocation.size);
  const std::byte* data = allocation.data + offset;
  const ByteMask* marks =
      allocation.set != nullptr ? allocation.set + offset / kWordBytes : nullptr;
  Copy copy{&allocation, offset, end - offset,
            nullptr,     *data,  marks != nullptr ? *marks : ByteMask{}};
  if (!is_uniform(data, copy.size) ||
      (marks != nullptr && !is_uniform(marks, words_in(copy.size)))) {
    std::byte* bytes = pool.take_bytes(kPageBytes + kPageWords);
    std::memcpy(bytes, data, copy.size);
    if (marks != nullptr) std::memcpy(bytes + kPageBytes, marks, words_in(copy.size));
    copy.bytes = bytes;
  }
  shard.copies.push_back(copy);
  saved |= bit;
}

void UndoLog::restore() const {
  for (const Shard& shard : shards_) {
    for (const Copy& copy : shard.copies) {
      const auto put = [&](void* to, std::size_t start, int first, std::size_t size) {
        copy.bytes != nullptr ? std::memcpy(to, copy.bytes + start, size)
                              : std::memset(to, first, size);
      };
      put(copy.allocation->data + copy.offset, 0, static_cast<int>(copy.first_byte), copy.size);
      if (copy.allocation->set == nullptr) continue;
      put(copy.allocation->set + copy.offset / kWordBytes, kPageBytes, copy.first_mark,
          words_in(copy.size));
    }
  }
}

}  // namespace warplab::emulator
