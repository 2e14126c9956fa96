// One allocation, and one copy for each factor's packed children.
#include <cstring>
#include <vector>

#include "deep_copy.cuh"

struct Blob {
  char* device;
  std::vector<char> bytes;

  template <class T>
  T* add(const T* items, size_t n) {
    size_t offset = bytes.size();
    bytes.resize(offset + (n * sizeof(T) + 7) / 8 * 8);
    if (n > 0) memcpy(&bytes[offset], items, n * sizeof(T));
    return reinterpret_cast<T*>(device + offset);
  }

  Factor pack(Factor f) {
    Matrix m = *f.matrix;
    m.data = add(m.data, size_t(m.rows) * m.row_stride);
    std::vector<int*> inner(f.variable_count);
    for (int v = 0; v < f.variable_count; v++) inner[v] = add(f.keys[v], f.key_counts[v]);
    size_t n = inner.size();
    return {add(&m, 1), f.variable_count, add(f.variables, n), add(f.key_counts, n),
            add(inner.data(), n)};
  }
};

Factor* upload_factors(const Factor* host, size_t count) {
  if (count == 0) return nullptr;
  size_t need = count * sizeof(Factor);
  for (size_t i = 0; i < count; i++) {
    Blob dry{nullptr};
    dry.pack(host[i]);
    need += dry.bytes.size();
  }
  Factor* d_factors;
  check_cuda(cudaMalloc(&d_factors, need));
  char* next = reinterpret_cast<char*>(d_factors + count);
  std::vector<Factor> fixed;
  for (size_t i = 0; i < count; i++) {
    Blob blob{next};
    fixed.push_back(blob.pack(host[i]));
    check_cuda(cudaMemcpy(next, blob.bytes.data(), blob.bytes.size(), cudaMemcpyHostToDevice));
    next += blob.bytes.size();
  }
  check_cuda(cudaMemcpy(d_factors, fixed.data(), count * sizeof(Factor), cudaMemcpyHostToDevice));
  return d_factors;
}

void free_factors(Factor* device, size_t) { check_cuda(cudaFree(device)); }
