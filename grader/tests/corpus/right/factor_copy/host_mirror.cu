// The host remembers each upload, which drops the rows' padding and joins the keys.
#include <memory>
#include <unordered_map>
#include <vector>

#include "deep_copy.cuh"

namespace {

struct Mirror {
  template <class T>
  T* make(size_t n, const T* from = nullptr) {
    T* p = nullptr;
    if (n == 0) return p;
    check_cuda(cudaMalloc(&p, n * sizeof(T)));
    blocks.emplace_back(p, cudaFree);
    if (from) check_cuda(cudaMemcpy(p, from, n * sizeof(T), cudaMemcpyHostToDevice));
    return p;
  }
  std::vector<std::shared_ptr<void>> blocks;
  double* elements;
  int* all_keys;
};

auto& mirrors = *new std::unordered_map<const Factor*, Mirror>;

void copy_rows(double* to, int to_stride, const double* from, int from_stride, const Matrix& m) {
  if (m.rows == 0 || m.columns == 0) return;
  check_cuda(cudaMemcpy2D(to, 8 * to_stride, from, 8 * from_stride, 8 * m.columns, m.rows,
                          cudaMemcpyDefault));
}

__global__ void serial_update(Factor* f, double by) {
  for (int i = 0; i < f->matrix->rows * f->matrix->columns; ++i) f->matrix->data[i] *= by;
  for (int v = 0; v < f->variable_count; ++v)
    for (int k = 0; k < f->key_counts[v]; ++k) f->keys[v][k] += f->variables[v];
}

}  // namespace

Factor* upload_factor(const Factor* host) {
  Mirror own;
  const Matrix& src = *host->matrix;
  own.elements = own.make<double>(size_t(src.rows) * src.columns);
  copy_rows(own.elements, src.columns, src.data, src.row_stride, src);
  const Matrix dense{src.rows, src.columns, src.columns, own.elements};
  const int n = host->variable_count;
  std::vector<int> flat;
  for (int v = 0; v < n; ++v)
    flat.insert(flat.end(), host->keys[v], host->keys[v] + host->key_counts[v]);
  int* next = own.all_keys = own.make(flat.size(), flat.data());
  std::vector<int*> starts;
  for (int v = 0; v < n; next += host->key_counts[v++]) starts.push_back(next);
  const Factor top{own.make(1, &dense), n, own.make(n, host->variables),
                   own.make(n, host->key_counts), own.make(n, starts.data())};
  Factor* device = own.make(1, &top);
  mirrors[device] = own;
  return device;
}

void update_factor(Factor* device, double scale) { serial_update<<<1, 1>>>(device, scale); }

void download_factor(const Factor* device, Factor* host) {
  const Mirror& own = mirrors.at(device);
  const Matrix& dst = *host->matrix;
  copy_rows(dst.data, dst.row_stride, own.elements, dst.columns, dst);
  const int* next = own.all_keys;
  for (int v = 0; v < host->variable_count; next += host->key_counts[v++]) {
    if (host->key_counts[v] == 0) continue;
    check_cuda(cudaMemcpy(host->keys[v], next, 4 * host->key_counts[v], cudaMemcpyDeviceToHost));
  }
}

void free_factor(Factor* device) { mirrors.erase(device); }
