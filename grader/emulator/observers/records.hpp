// What the race check remembers of each word: its last write and up to two reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/memory/shadow.hpp"
#include "emulator/memory/zeroed_bytes.hpp"

namespace warplab::emulator {

// A core's own time. It ticks at each barrier, fence and change of block.
using Clock = std::uint32_t;

// One access, or 0 for none. The time is on top, so that records compare by age.
using Record = std::int64_t;

namespace record {

inline constexpr Record kThread = 0x3ff;
inline constexpr Record kSeveral = 0x400;  // other threads stored the same value too
inline constexpr Record kStrong = 0x800;
inline constexpr int kBytesShift = 12;
inline constexpr int kSiteShift = 16;
inline constexpr Record kSite = 0x7fff;
inline constexpr int kClockShift = 31;

constexpr Record at(Clock clock) { return Record{clock} << kClockShift; }
constexpr Clock clock_of(Record access) { return access >> kClockShift; }
constexpr unsigned thread_of(Record access) { return access & kThread; }
constexpr unsigned site_of(Record access) { return access >> kSiteShift & kSite; }
constexpr bool overlap(Record a, Record b) { return ((a & b) >> kBytesShift & kWholeWord) != 0; }

}  // namespace record

inline constexpr std::size_t kPageWords = 256;
inline constexpr std::size_t kPageBytes = kPageWords * kWordBytes;
constexpr std::size_t pages_in(std::size_t bytes) { return bytes / kPageBytes + 1; }

// The strong writes to one word.
struct Updates {
  Clock latest;
  std::uint32_t atomics;
};

// Each array has an entry for each word, and is null until it is needed.
struct Page {
  Record* write;
  Record* read;
  Record* other_read;  // one that is not ordered after `read`
  Updates* updates;
};

// Once finished blocks have written a whole page, a helper needs to know only that: any further
// access ends its attempt. Sealing such a page gives back its arrays. False if it is not yet full.
class PagePool;
bool try_to_seal(Page& page, PagePool& pool);
bool is_sealed(const Page& page);

// Memory for a page's arrays. It is reused from launch to launch, which saves the page faults.
class PagePool {
 public:
  static constexpr std::size_t kArrayBytes = kPageWords * sizeof(Record);

  std::byte* take_bytes(std::size_t size);
  [[gnu::noinline]] void* take_zeros();
  void give_back(void* array);
  void reset();

 private:
  std::vector<ZeroedBytes> chunks_;
  std::vector<void*> free_arrays_;
  std::size_t next_chunk_ = 0;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace warplab::emulator
