// One allocation, but still a copy for each object.
#include <vector>

#include "deep_copy.cuh"

static size_t up8(size_t bytes) { return (bytes + 7) & ~size_t(7); }

static void* put(char*& cursor, const void* src, size_t bytes) {
  void* where = cursor;
  if (bytes) check_cuda(cudaMemcpy(where, src, bytes, cudaMemcpyHostToDevice));
  cursor += up8(bytes);
  return where;
}

Factor* upload_factors(const Factor* host, size_t count) {
  if (!count) return nullptr;
  size_t total = count * (sizeof(Factor) + sizeof(Matrix));
  for (const Factor* f = host; f != host + count; ++f) {
    total += 8ul * f->matrix->rows * f->matrix->row_stride + 24ul * f->variable_count;
    for (int v = 0; v < f->variable_count; ++v) total += up8(4ul * f->key_counts[v]);
  }
  char* base;
  check_cuda(cudaMalloc(&base, total));
  char* cursor = base + count * sizeof(Factor);
  std::vector<Factor> top(host, host + count);
  for (Factor& f : top) {
    Matrix m = *f.matrix;
    m.data = (double*)put(cursor, m.data, 8ul * m.rows * m.row_stride);
    std::vector<void*> rows(f.variable_count);
    for (int v = 0; v < f.variable_count; ++v)
      rows[v] = put(cursor, f.keys[v], 4ul * f.key_counts[v]);
    f.matrix = (Matrix*)put(cursor, &m, sizeof m);
    f.variables = (int*)put(cursor, f.variables, 4ul * f.variable_count);
    f.key_counts = (int*)put(cursor, f.key_counts, 4ul * f.variable_count);
    f.keys = (int**)put(cursor, rows.data(), 8ul * f.variable_count);
  }
  return (Factor*)put(base, top.data(), count * sizeof(Factor));
}

void free_factors(Factor* device, size_t) { check_cuda(cudaFree(device)); }
