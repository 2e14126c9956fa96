#include "emulator/observers/undo_log.hpp"

#include <algorithm>
#include <cstring>

namespace warplab::emulator {
namespace {

constexpr std::array<std::byte, PagePool::kArrayBytes> kZeros{};

}  // namespace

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
  Copy copy{&allocation, offset, end - offset, kZeros.data()};
  const std::byte* data = allocation.data + offset;
  const ByteMask* marks =
      allocation.set != nullptr ? allocation.set + offset / kWordBytes : nullptr;
  const bool fresh =
      std::memcmp(data, kZeros.data(), copy.size) == 0 &&
      (marks == nullptr || std::memcmp(marks, kZeros.data(), words_in(copy.size)) == 0);
  if (!fresh) {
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
      std::memcpy(copy.allocation->data + copy.offset, copy.bytes, copy.size);
      if (copy.allocation->set == nullptr) continue;
      std::memcpy(copy.allocation->set + copy.offset / kWordBytes, copy.bytes + kPageBytes,
                  words_in(copy.size));
    }
  }
}

}  // namespace warplab::emulator
