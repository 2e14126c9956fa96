// An array for each type, so five allocations and five copies.
#include <vector>

#include "deep_copy.cuh"

template <class T>
struct Pool {
  explicit Pool(size_t n) {
    items.reserve(n);
    check_cuda(cudaMalloc(&dev, (n + 1) * sizeof(T)));
  }
  T* next() { return dev + items.size(); }
  T* append(const T* p, size_t n) {
    T* where = next();
    items.insert(items.end(), p, p + n);
    return where;
  }
  ~Pool() {
    if (items.empty()) return;
    check_cuda(cudaMemcpy(dev, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  std::vector<T> items;
  T* dev;
};

Factor* upload_factors(const Factor* host, size_t count) {
  if (count == 0) return nullptr;
  size_t nDoubles = 0, nInts = 0, nRows = 0;
  for (size_t i = 0; i < count; i++) {
    nDoubles += (size_t)host[i].matrix->rows * host[i].matrix->row_stride;
    nRows += host[i].variable_count;
    for (int v = 0; v < host[i].variable_count; v++) nInts += 2 + host[i].key_counts[v];
  }
  Pool<Factor> factors(count);
  Pool<Matrix> matrices(count);
  Pool<double> doubles(nDoubles);
  Pool<int> ints(nInts);
  Pool<int*> rows(nRows);
  for (size_t i = 0; i < count; i++) {
    const Factor& f = host[i];
    Matrix m = *f.matrix;
    m.data = doubles.append(m.data, (size_t)m.rows * m.row_stride);
    factors.items.push_back({matrices.append(&m, 1), f.variable_count,
                             ints.append(f.variables, f.variable_count),
                             ints.append(f.key_counts, f.variable_count), rows.next()});
    for (int v = 0; v < f.variable_count; v++)
      rows.items.push_back(ints.append(f.keys[v], f.key_counts[v]));
  }
  return factors.dev;
}

// The first factor points to the start of every pool.
void free_factors(Factor* device, size_t count) {
  if (count == 0) return;
  Factor first;
  Matrix matrix;
  check_cuda(cudaMemcpy(&first, device, sizeof first, cudaMemcpyDeviceToHost));
  check_cuda(cudaMemcpy(&matrix, first.matrix, sizeof matrix, cudaMemcpyDeviceToHost));
  for (void* p : std::vector<void*>{matrix.data, first.matrix, first.variables, first.keys, device})
    check_cuda(cudaFree(p));
}
