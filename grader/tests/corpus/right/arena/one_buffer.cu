// One allocation and one copy, from a zeroed vector.
#include <cstring>
#include <vector>

#include "deep_copy.cuh"

static size_t align8(size_t x) { return (x + 7) / 8 * 8; }

Factor* upload_factors(const Factor* host, size_t count) {
  if (count == 0) return nullptr;
  size_t total = count * sizeof(Factor);
  for (size_t i = 0; i < count; i++) {
    const Factor& f = host[i];
    total += sizeof(Matrix) + sizeof(double) * f.matrix->rows * f.matrix->row_stride;
    total += 2 * align8(f.variable_count * sizeof(int)) + f.variable_count * sizeof(int*);
    for (int v = 0; v < f.variable_count; v++) total += align8(f.key_counts[v] * sizeof(int));
  }
  char* d_base;
  check_cuda(cudaMalloc(&d_base, total));
  std::vector<char> h_buf(total);
  size_t offset = count * sizeof(Factor);
  auto place = [&](const void* src, size_t bytes) {
    if (bytes) memcpy(h_buf.data() + offset, src, bytes);
    char* address = d_base + offset;
    offset += align8(bytes);
    return address;
  };
  std::vector<int*> rows;
  for (size_t i = 0; i < count; i++) {
    Factor f = host[i];
    Matrix m = *f.matrix;
    m.data = (double*)place(m.data, sizeof(double) * m.rows * m.row_stride);
    f.matrix = (Matrix*)place(&m, sizeof(Matrix));
    rows.assign(f.keys, f.keys + f.variable_count);
    for (int v = 0; v < f.variable_count; v++)
      rows[v] = (int*)place(rows[v], f.key_counts[v] * sizeof(int));
    f.keys = (int**)place(rows.data(), rows.size() * sizeof(int*));
    f.variables = (int*)place(f.variables, f.variable_count * sizeof(int));
    f.key_counts = (int*)place(f.key_counts, f.variable_count * sizeof(int));
    memcpy(h_buf.data() + i * sizeof(Factor), &f, sizeof(Factor));
  }
  check_cuda(cudaMemcpy(d_base, h_buf.data(), total, cudaMemcpyHostToDevice));
  return (Factor*)d_base;
}

void free_factors(Factor* device, size_t count) { check_cuda(cudaFree(device)); }
