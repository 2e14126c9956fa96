// Plain C++: g++ compiles this file, and it reaches the kernels through vector_add.cuh alone.
#include <cstdio>
#include <numeric>
#include <vector>

#include "../vector_add.cuh"

#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif

int main() {
  constexpr int kCount = 1000;
  std::vector<float> a(kCount);
  std::iota(a.begin(), a.end(), 0.0F);

  float* device = nullptr;  // a, then a + a, then the point halfway between the two
  check_cuda(cudaMalloc(&device, 3 * kCount * sizeof(float)));
  float* twice = device + kCount;
  float* halfway = twice + kCount;
  check_cuda(cudaMemcpy(device, a.data(), kCount * sizeof(float), cudaMemcpyHostToDevice));
  vector_add(device, device, twice, kCount);
  blend_vectors(device, twice, 0.5F, halfway, kCount);
  check_cuda(cudaMemcpy(a.data(), halfway, kCount * sizeof(float), cudaMemcpyDeviceToHost));
  std::printf("The sum is %.0f, and should be 749250.\n", std::accumulate(a.begin(), a.end(), 0.0));

#ifdef WITH_CUBLAS
  cublasHandle_t cublas = nullptr;
  float sum = 0;
  if (cublasCreate(&cublas) != CUBLAS_STATUS_SUCCESS ||
      cublasSasum(cublas, kCount, halfway, 1, &sum) != CUBLAS_STATUS_SUCCESS ||
      cublasDestroy(cublas) != CUBLAS_STATUS_SUCCESS) {
    std::fputs("cuBLAS failed\n", stderr);
    return 1;
  }
  std::printf("cuBLAS makes it %.0f.\n", sum);
#endif
  check_cuda(cudaFree(device));
}
