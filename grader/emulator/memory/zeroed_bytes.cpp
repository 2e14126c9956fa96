#include "emulator/memory/zeroed_bytes.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>
#include <utility>

namespace warplab::emulator {
namespace {

constexpr std::size_t kSmallestMapping = std::size_t{128} << 10;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

}  // namespace

ZeroedBytes::ZeroedBytes(std::size_t size) {
  if (size < kSmallestMapping) {
    data_ = static_cast<std::byte*>(std::calloc(size + 1, 1));
    if (data_ == nullptr) throw std::bad_alloc();
    return;
  }
  void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = mapping;
  mapped_bytes_ = size;
  data_ = static_cast<std::byte*>(mapping_);
  // Page faults would otherwise take longer than the kernel that causes them.
  if (size >= kHugePageBytes) madvise(mapping_, size, MADV_HUGEPAGE);
}

ZeroedBytes::ZeroedBytes(int file, std::size_t offset, void* address, std::size_t size)
    : data_(static_cast<std::byte*>(address)),
      mapping_(address),
      mapped_bytes_(size),
      is_of_file_(true) {
  if (mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
           static_cast<off_t>(offset)) == MAP_FAILED)
    throw std::bad_alloc();
}

ZeroedBytes::~ZeroedBytes() {
  if (is_of_file_) madvise(mapping_, mapped_bytes_, MADV_REMOVE);
  if (mapping_ != nullptr) {
    munmap(mapping_, mapped_bytes_);
  } else {
    std::free(data_);
  }
}

void ZeroedBytes::expect_sparse_use() {
  if (mapping_ != nullptr) madvise(mapping_, mapped_bytes_, MADV_NOHUGEPAGE);
}

void ZeroedBytes::swap(ZeroedBytes& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_bytes_, other.mapped_bytes_);
  std::swap(is_of_file_, other.is_of_file_);
}

}  // namespace warplab::emulator
