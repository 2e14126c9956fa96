#include "emulator/observers/records.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace warplab::emulator {
namespace {

constexpr std::size_t kFirstChunkBytes = std::size_t{256} << 10;
constexpr std::size_t kChunkBytes = std::size_t{4} << 20;
constexpr std::size_t kChunksKept = 16;

constexpr Record kAllBytes = Record{kWholeWord} << record::kBytesShift;

// Writes older than any block.
constexpr std::array<Record, kPageWords> kSealedWrites = [] {
  std::array<Record, kPageWords> writes{};
  writes.fill(kAllBytes);
  return writes;
}();

}  // namespace

bool try_to_seal(Page& page, PagePool& pool) {
  if (page.updates != nullptr || page.write[0] == 0 || page.write[kPageWords - 1] == 0)
    return false;
  Record common = kAllBytes;
  for (std::size_t word = 0; word < kPageWords; ++word) common &= page.write[word];
  if (common != kAllBytes) return false;
  for (Record* array : {page.write, page.read, page.other_read}) {
    if (array != nullptr) pool.give_back(array);
  }
  page = {const_cast<Record*>(kSealedWrites.data())};
  return true;
}

bool is_sealed(const Page& page) { return page.write == kSealedWrites.data(); }

std::byte* PagePool::take_bytes(std::size_t size) {
  if (static_cast<std::size_t>(end_ - next_) < size) {
    const std::size_t bytes = next_chunk_ == 0 ? kFirstChunkBytes : kChunkBytes;
    if (next_chunk_ == chunks_.size()) chunks_.emplace_back(bytes);
    next_ = chunks_[next_chunk_++].data();
    end_ = next_ + bytes;
  }
  return std::exchange(next_, next_ + size);
}

void* PagePool::take_zeros() {
  if (free_arrays_.empty()) return std::memset(take_bytes(kArrayBytes), 0, kArrayBytes);
  void* array = free_arrays_.back();
  free_arrays_.pop_back();
  return std::memset(array, 0, kArrayBytes);
}

void PagePool::give_back(void* array) { free_arrays_.push_back(array); }

void PagePool::reset() {
  chunks_.resize(std::min(chunks_.size(), kChunksKept));
  free_arrays_.clear();
  next_chunk_ = 0;
  next_ = end_ = nullptr;
}

}  // namespace warplab::emulator
