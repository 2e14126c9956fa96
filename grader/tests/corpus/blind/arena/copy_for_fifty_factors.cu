// The bytes are sent after every fiftieth factor.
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
  size_t total = 0;
  for (size_t i = 0; i < count; i++) total += bytes_of(host[i]);
  Factor* result;
  check_cuda(cudaMalloc(&result, total));
  char* base = (char*)(result + count);
  std::vector<char> batch;
  char* next = base;
  auto send = [&] {
    check_cuda(cudaMemcpy(next, batch.data(), batch.size(), cudaMemcpyHostToDevice));
    next += batch.size();
    batch.clear();
  };
  auto put = [&](const void* from, size_t bytes) {
    size_t at = batch.size();
    batch.resize(at + padded(bytes));
    if (bytes) std::memcpy(&batch[at], from, bytes);
    return next + at;
  };
  std::vector<Factor> heads(host, host + count);
  for (size_t i = 0; i < count; i++) {
    Factor& f = heads[i];
    Matrix matrix = *f.matrix;
    matrix.data = (double*)put(matrix.data, 8 * (size_t)matrix.rows * matrix.row_stride);
    f.matrix = (Matrix*)put(&matrix, sizeof matrix);
    std::vector<int*> keys(f.variable_count);
    for (int v = 0; v < f.variable_count; v++)
      keys[v] = (int*)put(f.keys[v], 4 * (size_t)f.key_counts[v]);
    f.keys = (int**)put(keys.data(), 8 * keys.size());
    f.variables = (int*)put(f.variables, 4 * keys.size());
    f.key_counts = (int*)put(f.key_counts, 4 * keys.size());
    if (i % 50 == 49) send();
  }
  send();
  check_cuda(cudaMemcpy(result, heads.data(), count * sizeof(Factor), cudaMemcpyHostToDevice));
  return result;
}

void free_factors(Factor* device, size_t) { check_cuda(cudaFree(device)); }
