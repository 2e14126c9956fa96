// The baseline, handed in as it is: an allocation and a copy for each object.
#include <map>
#include <vector>

#include "deep_copy.cuh"

static std::map<Factor*, std::vector<void*>> owned;

template <typename T>
static T* toDevice(const T* src, size_t n, std::vector<void*>& list) {
  if (n == 0) return nullptr;
  T* dst;
  check_cuda(cudaMalloc(&dst, n * sizeof(T)));
  check_cuda(cudaMemcpy(dst, src, n * sizeof(T), cudaMemcpyHostToDevice));
  list.push_back(dst);
  return dst;
}

Factor* upload_factors(const Factor* host, size_t count) {
  std::vector<void*> list;
  std::vector<Factor> copies(host, host + count);
  for (Factor& f : copies) {
    Matrix m = *f.matrix;
    m.data = toDevice(m.data, (size_t)m.rows * m.row_stride, list);
    std::vector<int*> keys;
    for (int v = 0; v < f.variable_count; v++)
      keys.push_back(toDevice(f.keys[v], f.key_counts[v], list));
    f.matrix = toDevice(&m, 1, list);
    f.variables = toDevice(f.variables, f.variable_count, list);
    f.key_counts = toDevice(f.key_counts, f.variable_count, list);
    f.keys = toDevice(keys.data(), keys.size(), list);
  }
  Factor* result = toDevice(copies.data(), count, list);
  owned[result] = list;
  return result;
}

void free_factors(Factor* device, size_t) {
  for (void* p : owned[device]) check_cuda(cudaFree(p));
  owned.erase(device);
}
