#include "emulator/checks/records.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace warplab::emulator {
namespace {

constexpr std::size_t kFirstChunkBytes = std::size_t{256} << 10;
constexpr std::size_t kChunkBytes = std::size_t{4} << 20;
constexpr std::size_t kChunksKept = 16;

}  // namespace

std::byte* PagePool::take_bytes() {
  if (next_ == end_) {
    const std::size_t size = next_chunk_ == 0 ? kFirstChunkBytes : kChunkBytes;
    if (next_chunk_ == chunks_.size()) chunks_.emplace_back(size);
    next_ = chunks_[next_chunk_++].data();
    end_ = next_ + size;
  }
  return std::exchange(next_, next_ + kArrayBytes);
}

void* PagePool::take_zeros() { return std::memset(take_bytes(), 0, kArrayBytes); }

void PagePool::reset() {
  chunks_.resize(std::min(chunks_.size(), kChunksKept));
  next_chunk_ = 0;
  next_ = end_ = nullptr;
}

}  // namespace warplab::emulator
