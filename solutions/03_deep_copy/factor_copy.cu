// A deep copy. cudaMemcpy copies a pointer's bits, not what it points to, so uploading goes from
// the leaves up, and every later walk goes from the root down, a copy for each level.
#include <vector>

#include "deep_copy.cuh"

namespace {

template <class T>
T* upload(const T* host, std::size_t count) {
  if (count == 0) return nullptr;
  T* device = nullptr;
  check_cuda(cudaMalloc(&device, count * sizeof(T)));
  check_cuda(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T>
void download(T* host, const T* device, std::size_t count) {
  if (count == 0) return;
  check_cuda(cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost));
}

std::size_t stored_elements(const Matrix& matrix) {
  return static_cast<std::size_t>(matrix.rows) * matrix.row_stride;
}

// Host copies of the parts of a device factor that hold pointers.
struct Outline {
  explicit Outline(const Factor* device) {
    download(&factor, device, 1);
    download(&matrix, factor.matrix, 1);
    keys.resize(factor.variable_count);
    download(keys.data(), factor.keys, keys.size());
  }

  Factor factor;
  Matrix matrix;
  std::vector<int*> keys;
};

// The sizes are on the card, so the launch shape is fixed and the loops stride: blocks over rows
// and variables, threads along them.
__global__ void update_kernel(Factor* factor, double scale) {
  const Matrix matrix = *factor->matrix;
  for (std::size_t row = blockIdx.x; row < matrix.rows; row += gridDim.x) {
    for (int column = threadIdx.x; column < matrix.columns; column += blockDim.x) {
      matrix.data[row * matrix.row_stride + column] *= scale;
    }
  }
  for (int v = blockIdx.x; v < factor->variable_count; v += gridDim.x) {
    for (int k = threadIdx.x; k < factor->key_counts[v]; k += blockDim.x) {
      factor->keys[v][k] += factor->variables[v];
    }
  }
}

}  // namespace

Factor* upload_factor(const Factor* host) {
  Matrix matrix = *host->matrix;
  matrix.data = upload(matrix.data, stored_elements(matrix));

  std::vector<int*> keys(host->variable_count);
  for (int v = 0; v < host->variable_count; ++v) {
    keys[v] = upload(host->keys[v], host->key_counts[v]);
  }

  Factor factor = *host;
  factor.matrix = upload(&matrix, 1);
  factor.variables = upload(host->variables, host->variable_count);
  factor.key_counts = upload(host->key_counts, host->variable_count);
  factor.keys = upload(keys.data(), keys.size());
  return upload(&factor, 1);
}

void update_factor(Factor* device, double scale) {
  update_kernel<<<32, 128>>>(device, scale);
  check_cuda(cudaGetLastError());
}

void download_factor(const Factor* device, Factor* host) {
  const Outline outline(device);
  download(host->matrix->data, outline.matrix.data, stored_elements(outline.matrix));
  for (int v = 0; v < host->variable_count; ++v) {
    download(host->keys[v], outline.keys[v], host->key_counts[v]);
  }
}

void free_factor(Factor* device) {
  const Outline outline(device);
  for (int* keys : outline.keys) check_cuda(cudaFree(keys));
  check_cuda(cudaFree(outline.factor.keys));
  check_cuda(cudaFree(outline.factor.key_counts));
  check_cuda(cudaFree(outline.factor.variables));
  check_cuda(cudaFree(outline.matrix.data));
  check_cuda(cudaFree(outline.factor.matrix));
  check_cuda(cudaFree(device));
}
