// Each factor has an allocation and a copy of its own.
#include <cstring>
#include <vector>

#include "deep_copy.cuh"

static size_t padded(size_t bytes) { return (bytes + 7) & ~size_t{7}; }

static size_t bytes_of(const Factor& f) {
  size_t bytes =
      sizeof(Factor) + sizeof(Matrix) + 8 * (size_t)f.matrix->rows * f.matrix->row_stride;
  bytes += 2 * padded(4 * f.variable_count) + 8 * f.variable_count;
  for (int v = 0; v < f.variable_count; v++) bytes += padded(4 * (size_t)f.key_counts[v]);
  return bytes;
}

Factor* upload_factors(const Factor* host, size_t count) {
  if (count == 0) return nullptr;
  std::vector<Factor> heads(host, host + count);
  for (Factor& f : heads) {
    std::vector<char> bytes(bytes_of(f));
    char* device;
    check_cuda(cudaMalloc(&device, bytes.size()));
    size_t used = sizeof(Matrix) + 8 * (size_t)f.variable_count;
    auto put = [&](const void* from, size_t size) {
      if (size) std::memcpy(&bytes[used], from, size);
      used += padded(size);
      return device + used - padded(size);
    };
    Matrix& matrix = *(Matrix*)bytes.data() = *f.matrix;
    matrix.data = (double*)put(matrix.data, 8ull * matrix.rows * matrix.row_stride);
    for (int v = 0; v < f.variable_count; v++)
      ((char**)(&matrix + 1))[v] = put(f.keys[v], 4ull * f.key_counts[v]);
    f.variables = (int*)put(f.variables, 4ull * f.variable_count);
    f.key_counts = (int*)put(f.key_counts, 4ull * f.variable_count);
    f.matrix = (Matrix*)device;
    f.keys = (int**)(device + sizeof(Matrix));
    check_cuda(cudaMemcpy(device, bytes.data(), used, cudaMemcpyHostToDevice));
  }
  Factor* result;
  check_cuda(cudaMalloc(&result, count * sizeof(Factor)));
  check_cuda(cudaMemcpy(result, heads.data(), count * sizeof(Factor), cudaMemcpyHostToDevice));
  return result;
}

void free_factors(Factor* device, size_t count) {
  std::vector<Factor> heads(count);
  if (count)
    check_cuda(cudaMemcpy(heads.data(), device, count * sizeof(Factor), cudaMemcpyDeviceToHost));
  for (Factor& f : heads) check_cuda(cudaFree(f.matrix));
  check_cuda(cudaFree(device));
}
