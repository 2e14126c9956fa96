// Every allocation and copy written out, with no status looked at.
#include <vector>

#include "deep_copy.cuh"

Factor* upload_factor(const Factor* host) {
  const int nv = host->variable_count;
  Matrix m = *host->matrix;
  size_t dataBytes = sizeof(double) * m.rows * m.row_stride;
  cudaMalloc(&m.data, dataBytes);
  cudaMemcpy(m.data, host->matrix->data, dataBytes, cudaMemcpyHostToDevice);

  Factor f = *host;
  cudaMalloc(&f.matrix, sizeof(Matrix));
  cudaMemcpy(f.matrix, &m, sizeof(Matrix), cudaMemcpyHostToDevice);
  cudaMalloc(&f.variables, nv * sizeof(int));
  cudaMemcpy(f.variables, host->variables, nv * sizeof(int), cudaMemcpyHostToDevice);
  cudaMalloc(&f.key_counts, nv * sizeof(int));
  cudaMemcpy(f.key_counts, host->key_counts, nv * sizeof(int), cudaMemcpyHostToDevice);

  std::vector<int*> inner(nv);
  for (int v = 0; v < nv; v++) {
    size_t bytes = host->key_counts[v] * sizeof(int);
    cudaMalloc(&inner[v], bytes);
    cudaMemcpy(inner[v], host->keys[v], bytes, cudaMemcpyHostToDevice);
  }
  cudaMalloc(&f.keys, nv * sizeof(int*));
  cudaMemcpy(f.keys, inner.data(), nv * sizeof(int*), cudaMemcpyHostToDevice);

  Factor* d_f;
  cudaMalloc(&d_f, sizeof(Factor));
  cudaMemcpy(d_f, &f, sizeof(Factor), cudaMemcpyHostToDevice);
  return d_f;
}

__global__ void updateKernel(Factor* f, double scale) {
  Matrix* m = f->matrix;
  for (int e = threadIdx.x; e < m->rows * m->columns; e += blockDim.x) {
    m->data[e / m->columns * m->row_stride + e % m->columns] *= scale;
  }
  for (int v = threadIdx.x; v < f->variable_count; v += blockDim.x) {
    for (int k = 0; k < f->key_counts[v]; k++) f->keys[v][k] += f->variables[v];
  }
}

void update_factor(Factor* device, double scale) { updateKernel<<<1, 256>>>(device, scale); }

static std::vector<int*> peek(const Factor* device, Factor& f, Matrix& m) {
  cudaMemcpy(&f, device, sizeof(Factor), cudaMemcpyDeviceToHost);
  cudaMemcpy(&m, f.matrix, sizeof(Matrix), cudaMemcpyDeviceToHost);
  std::vector<int*> rows(f.variable_count);
  cudaMemcpy(rows.data(), f.keys, rows.size() * sizeof(int*), cudaMemcpyDeviceToHost);
  return rows;
}

void download_factor(const Factor* device, Factor* host) {
  Factor f;
  Matrix m;
  std::vector<int*> lists = peek(device, f, m);
  size_t size = sizeof(double) * m.row_stride * m.rows;
  cudaMemcpy(host->matrix->data, m.data, size, cudaMemcpyDeviceToHost);
  for (int v = 0; v < f.variable_count; v++) {
    cudaMemcpy(host->keys[v], lists[v], host->key_counts[v] * sizeof(int), cudaMemcpyDeviceToHost);
  }
}

void free_factor(Factor* device) {
  Factor f;
  Matrix m;
  for (int* list : peek(device, f, m)) cudaFree(list);
  cudaFree(m.data);
  cudaFree(f.matrix);
  cudaFree(f.variables);
  cudaFree(f.key_counts);
  cudaFree(f.keys);
  cudaFree(device);
}
