// One function packs twice: first with no buffer, to learn the size.
#include <cstring>
#include <vector>

#include "deep_copy.cuh"

struct Packer {
  char *host, *device;
  size_t used;

  template <class T>
  T* add(const T* from, size_t count, T** staged = nullptr) {
    size_t at = used;
    used += (count * sizeof(T) + 7) / 8 * 8;
    if (host && count) std::memcpy(host + at, from, count * sizeof(T));
    if (staged) *staged = host ? (T*)(host + at) : nullptr;
    return (T*)(device + at);
  }
  void pack(const Factor* factors, size_t count) {
    Factor* copies;
    add(factors, count, &copies);
    for (size_t i = 0; i < count; i++) {
      Factor f = factors[i];
      Matrix m = *f.matrix;
      m.data = add(m.data, (size_t)m.rows * m.row_stride);
      f.matrix = add(&m, 1);
      int** keys;
      f.keys = add(f.keys, f.variable_count, &keys);
      for (int v = 0; v < f.variable_count; v++) {
        int* row = add(factors[i].keys[v], f.key_counts[v]);
        if (keys) keys[v] = row;
      }
      f.variables = add(f.variables, f.variable_count);
      f.key_counts = add(f.key_counts, f.variable_count);
      if (copies) copies[i] = f;
    }
  }
};

Factor* upload_factors(const Factor* host, size_t count) {
  if (count == 0) return nullptr;
  Packer dry{};
  dry.pack(host, count);
  std::vector<char> bytes(dry.used);
  Packer real{bytes.data()};
  check_cuda(cudaMalloc(&real.device, dry.used));
  real.pack(host, count);
  check_cuda(cudaMemcpy(real.device, real.host, real.used, cudaMemcpyHostToDevice));
  return (Factor*)real.device;
}

void free_factors(Factor* device, size_t) { check_cuda(cudaFree(device)); }
