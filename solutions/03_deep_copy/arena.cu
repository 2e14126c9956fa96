// Thousands of factors in one allocation and one copy. A cudaMalloc or a cudaMemcpy costs
// microseconds however small it is, so all objects are packed into one host buffer, with their
// pointers already holding the addresses that they will have on the card.
#include <cstring>
#include <memory>

#include "deep_copy.cuh"

namespace {

// Rounded up, so that whatever comes next is aligned for a double or a pointer.
template <class T>
std::size_t room_for(std::size_t count) {
  return (count * sizeof(T) + 7) / 8 * 8;
}

std::size_t stored_elements(const Matrix& matrix) {
  return static_cast<std::size_t>(matrix.rows) * matrix.row_stride;
}

std::size_t room_for_children(const Factor& factor) {
  std::size_t bytes = room_for<Matrix>(1) + room_for<double>(stored_elements(*factor.matrix)) +
                      2 * room_for<int>(factor.variable_count) +
                      room_for<int*>(factor.variable_count);
  for (int v = 0; v < factor.variable_count; ++v) bytes += room_for<int>(factor.key_counts[v]);
  return bytes;
}

// A host buffer that mirrors a device allocation, byte for byte.
struct Arena {
  std::byte* staging;
  std::byte* device;
  std::size_t used = 0;

  // Appends a copy of what `pointer` points to, and aims `pointer` at its place on the card.
  // Returns the staged copy, whose own pointers still need the same treatment.
  template <class T>
  T* move_in(T*& pointer, std::size_t count) {
    T* staged = reinterpret_cast<T*>(staging + used);
    if (count > 0) std::memcpy(staged, pointer, count * sizeof(T));
    pointer = reinterpret_cast<T*>(device + used);
    used += room_for<T>(count);
    return staged;
  }
};

void move_children_in(Factor& factor, Arena& arena) {
  Matrix* matrix = arena.move_in(factor.matrix, 1);
  arena.move_in(matrix->data, stored_elements(*matrix));
  arena.move_in(factor.variables, factor.variable_count);
  const int* key_counts = arena.move_in(factor.key_counts, factor.variable_count);
  int** keys = arena.move_in(factor.keys, factor.variable_count);
  for (int v = 0; v < factor.variable_count; ++v) arena.move_in(keys[v], key_counts[v]);
}

}  // namespace

Factor* upload_factors(const Factor* host, std::size_t count) {
  if (count == 0) return nullptr;
  std::size_t bytes = room_for<Factor>(count);
  for (std::size_t i = 0; i < count; ++i) bytes += room_for_children(host[i]);

  const std::unique_ptr<std::byte[]> staging(new std::byte[bytes]);  // a vector would clear it
  Arena arena{staging.get()};
  check_cuda(cudaMalloc(&arena.device, bytes));

  // The factors come first, so the pointer to them is also the one to free.
  Factor* factors = const_cast<Factor*>(host);
  Factor* staged = arena.move_in(factors, count);
  for (std::size_t i = 0; i < count; ++i) move_children_in(staged[i], arena);

  check_cuda(cudaMemcpy(arena.device, arena.staging, bytes, cudaMemcpyHostToDevice));
  return factors;
}

void free_factors(Factor* device, std::size_t /*count*/) { check_cuda(cudaFree(device)); }
