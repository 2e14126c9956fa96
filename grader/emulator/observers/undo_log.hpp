#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "emulator/execution/region.hpp"
#include "emulator/observers/records.hpp"

namespace warplab::emulator {

// Device memory as it was before several cores began to write to it.
class UndoLog {
 public:
  // To be called before a core first writes to a page. The copy comes from `pool`.
  void save(const Region& region, std::size_t page, PagePool& pool);
  void restore() const;

 private:
  struct Copy {
    Allocation* allocation;
    std::size_t offset;
    std::size_t size;
    const std::byte* bytes;  // the data, then its marks; null if all are like the first
    std::byte first_byte;
    ByteMask first_mark;
  };
  // Neighbouring pages share a shard, so that a core mostly keeps to one.
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<Address, std::uint64_t> saved;  // a bit for each of 64 pages
    std::vector<Copy> copies;
  };
  std::array<Shard, 61> shards_;
};

}  // namespace warplab::emulator
