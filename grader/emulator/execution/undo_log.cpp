#include "emulator/execution/undo_log.hpp"

#include <algorithm>
#include <cstring>

namespace warplab::emulator {

void UndoLog::save(const Region& region, std::size_t page) {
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
  const Copy& copy =
      shard.copies.emplace_back(Copy{&allocation, offset, end - offset, region.pool->take_bytes()});
  std::memcpy(copy.bytes, allocation.data + offset, copy.size);
  if (allocation.set != nullptr) {
    std::memcpy(copy.bytes + kPageBytes, allocation.set + offset / kWordBytes, words_in(copy.size));
  }
  saved |= bit;
}

void UndoLog::restore() const {
  for (const Shard& shard : shards_) {
    for (const Copy& copy : shard.copies) {
      std::memcpy(copy.allocation->data + copy.offset, copy.bytes, copy.size);
      if (copy.allocation->set == nullptr) continue;
      std::memcpy(copy.allocation->set + copy.offset / kWordBytes, copy.bytes + kPageBytes,
                  words_in(copy.size));
    }
  }
}

}  // namespace warplab::emulator
