// One arena, staged in pinned memory that each call allocates and frees.
#include <algorithm>

#include "deep_copy.cuh"

struct Packer {
  char *host = nullptr, *card = nullptr;
  size_t size = 0;

  // With no buffers yet it only counts.
  template <class T>
  T* stage(T*& field, size_t n) {
    size_t at = size;
    size += (n * sizeof(T) + 15) / 16 * 16;
    if (!host) return field;
    std::copy_n(field, n, (T*)(host + at));
    field = (T*)(card + at);
    return (T*)(host + at);
  }

  void walk(Factor* factors, size_t count) {
    size = 0;
    Factor* f = stage(factors, count);
    for (Factor* end = f + count; f < end; ++f) {
      Matrix* m = stage(f->matrix, 1);
      stage(m->data, (size_t)m->rows * m->row_stride);
      stage(f->variables, f->variable_count);
      int* lengths = stage(f->key_counts, f->variable_count);
      int** keys = stage(f->keys, f->variable_count);
      for (int v = 0; v < f->variable_count; ++v) stage(keys[v], lengths[v]);
    }
  }
};

Factor* upload_factors(const Factor* host, size_t count) {
  if (count == 0) return nullptr;
  Packer p;
  p.walk(const_cast<Factor*>(host), count);
  check_cuda(cudaMalloc(&p.card, p.size));
  check_cuda(cudaMallocHost(&p.host, p.size));
  p.walk(const_cast<Factor*>(host), count);
  check_cuda(cudaMemcpy(p.card, p.host, p.size, cudaMemcpyHostToDevice));
  check_cuda(cudaFreeHost(p.host));
  return (Factor*)p.card;
}

void free_factors(Factor* device, size_t) { check_cuda(cudaFree(device)); }
