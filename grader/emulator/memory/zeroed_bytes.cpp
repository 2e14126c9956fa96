#include "emulator/memory/zeroed_bytes.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>
#include <utility>

namespace warplab::emulator {
namespace {

constexpr std::size_t kSmallestMapping = std::size_t{128} << 10;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr int kLazyMapping = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

}  // namespace

ZeroedBytes::ZeroedBytes(std::size_t size) {
  if (size < kSmallestMapping) {
    data_ = static_cast<std::byte*>(std::calloc(size + 1, 1));
    if (data_ == nullptr) throw std::bad_alloc();
    return;
  }
  map(size, PROT_READ | PROT_WRITE);
  data_ = static_cast<std::byte*>(mapping_);
  // Page faults would otherwise take longer than the kernel that causes them.
  if (size >= kHugePageBytes) madvise(mapping_, size, MADV_HUGEPAGE);
}

ZeroedBytes ZeroedBytes::guarded(std::size_t size) {
  ZeroedBytes bytes;
  bytes.map(size + 2 * kGuardBytes, PROT_NONE);
  bytes.data_ = static_cast<std::byte*>(bytes.mapping_) + kGuardBytes;
  bytes.guarded_ = true;
  if (mprotect(bytes.data_, size, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return bytes;
}

ZeroedBytes::~ZeroedBytes() {
  if (mapping_ != nullptr) {
    munmap(mapping_, mapped_bytes_);
  } else {
    std::free(data_);
  }
}

void ZeroedBytes::expect_sparse_use() {
  if (mapping_ != nullptr) madvise(mapping_, mapped_bytes_, MADV_NOHUGEPAGE);
}

void ZeroedBytes::retire() {
  const bool kept = guarded_ && mmap(mapping_, mapped_bytes_, PROT_NONE, kLazyMapping | MAP_FIXED,
                                     -1, 0) != MAP_FAILED;
  if (!kept) *this = ZeroedBytes();
}

void ZeroedBytes::swap(ZeroedBytes& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_bytes_, other.mapped_bytes_);
  std::swap(guarded_, other.guarded_);
}

void ZeroedBytes::map(std::size_t size, int protection) {
  void* mapping = mmap(nullptr, size, protection, kLazyMapping, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = mapping;
  mapped_bytes_ = size;
}

}  // namespace warplab::emulator
