// The kernels of kernels.cl in CUDA:  kernels NAME THREADS
// THREADS is a power of 4. Each result is spot-checked, so that a skipped launch cannot look fast.
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int kBlock = 256;
constexpr int kCoefficients = 64;

__constant__ float coefficients[kCoefficients];

__global__ void add(const float* a, const float* b, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + b[i];
}

__global__ void tree_sum(const float* in, float* out) {
  __shared__ float partial[kBlock];
  const int t = threadIdx.x;
  partial[t] = in[blockIdx.x * kBlock + t];
  __syncthreads();
  for (int step = kBlock / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void transpose(const float* in, float* out, int side) {
  __shared__ float tile[16][17];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * 16 + y) * side + blockIdx.x * 16 + x];
  __syncthreads();
  out[(blockIdx.x * 16 + y) * side + blockIdx.y * 16 + x] = tile[x][y];
}

__global__ void polynomial(const float* in, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  float y = 0;
  for (int k = 0; k < count; ++k) y = y * x + coefficients[k];
  out[i] = y;
}

__global__ void histogram(unsigned* bins, const float* in) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[(i + unsigned(in[i])) * 2654435761u >> 24], 1);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) std::exit(1);
}

int main(int, char** argv) {
  const std::string name = argv[1];
  const int n = std::atoi(argv[2]), side = int(std::sqrt(n));
  const std::vector<float> ones(n, 1);
  float *a, *b, *out, first = 0;
  for (float** buffer : {&a, &b, &out}) check(cudaMalloc(buffer, n * sizeof(float)));
  check(cudaMemcpy(a, ones.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  bool right = false;
  const auto first_is = [&](float wanted) {
    check(cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost));
    return first == wanted;
  };
  if (name == "add") {
    check(cudaMemcpy(b, ones.data(), n * sizeof(float), cudaMemcpyHostToDevice));
    add<<<n / kBlock, kBlock>>>(a, b, out);
    right = first_is(2);
  } else if (name == "tree_sum") {
    tree_sum<<<n / kBlock, kBlock>>>(a, out);
    right = first_is(kBlock);
  } else if (name == "transpose") {
    transpose<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, out, side);
    right = first_is(1);
  } else if (name == "polynomial") {
    check(cudaMemcpyToSymbol(coefficients, ones.data(), sizeof coefficients));
    polynomial<<<n / kBlock, kBlock>>>(a, out, kCoefficients);
    right = first_is(kCoefficients);
  } else {
    unsigned bins[256] = {}, total = 0;
    check(cudaMemset(out, 0, sizeof bins));
    histogram<<<n / kBlock, kBlock>>>(reinterpret_cast<unsigned*>(out), a);
    check(cudaMemcpy(bins, out, sizeof bins, cudaMemcpyDeviceToHost));
    for (const unsigned count : bins) total += count;
    right = int(total) == n;
  }
  for (float* buffer : {a, b, out}) check(cudaFree(buffer));
  return right ? 0 : 1;
}
