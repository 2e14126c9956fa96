#pragma once

#include <cstddef>

namespace warplab::emulator {

// Zero-filled memory that, when large, costs nothing until it is touched.
class ZeroedBytes {
 public:
  ZeroedBytes() = default;
  // Throws std::bad_alloc.
  explicit ZeroedBytes(std::size_t size);
  // A part of a file, at a given address.
  ZeroedBytes(int file, std::size_t offset, void* address, std::size_t size);

  ZeroedBytes(ZeroedBytes&& other) noexcept { swap(other); }
  ZeroedBytes& operator=(ZeroedBytes&& other) noexcept {
    swap(other);
    return *this;
  }
  ~ZeroedBytes();

  std::byte* data() const { return data_; }

  // Only a few scattered bytes will be touched, so huge pages would be a waste.
  void expect_sparse_use();

 private:
  void swap(ZeroedBytes& other) noexcept;

  std::byte* data_ = nullptr;
  void* mapping_ = nullptr;  // null when data_ is from the heap
  std::size_t mapped_bytes_ = 0;
  bool is_of_file_ = false;
};

}  // namespace warplab::emulator
