#pragma once

#include <cstddef>

namespace warplab::emulator {

// Zero-filled memory that, when large, costs nothing until it is touched.
class ZeroedBytes {
 public:
  ZeroedBytes() = default;
  // Throws std::bad_alloc.
  explicit ZeroedBytes(std::size_t size);
  // Whole pages between inaccessible margins, for memory that host code uses directly.
  static ZeroedBytes guarded(std::size_t size);
  static constexpr std::size_t kGuardBytes = std::size_t{64} << 10;

  ZeroedBytes(ZeroedBytes&& other) noexcept { swap(other); }
  ZeroedBytes& operator=(ZeroedBytes&& other) noexcept {
    swap(other);
    return *this;
  }
  ~ZeroedBytes();

  std::byte* data() const { return data_; }

  // Only a few scattered bytes will be touched, so huge pages would be a waste.
  void expect_sparse_use();
  // Gives the memory back. Guarded addresses stay taken, so that a stale pointer faults.
  void retire();

 private:
  void swap(ZeroedBytes& other) noexcept;
  void map(std::size_t size, int protection);

  std::byte* data_ = nullptr;
  void* mapping_ = nullptr;  // null when data_ is from the heap
  std::size_t mapped_bytes_ = 0;
  bool guarded_ = false;
};

}  // namespace warplab::emulator
