// Relocatable device code: functions, variables and kernels that another file defines.
// link: parts/linked_part.cu
#include "common.cuh"

extern __device__ int calls;
extern __constant__ float scale[2];
__device__ float scaled(float x);
__global__ void negate(float* data);

// The other file has a function and a variable of the same names.
static __device__ int offset = 100;
static __device__ __noinline__ float shifted(float x) { return x + offset; }

__global__ void transform(float* data) {
  data[threadIdx.x] = shifted(scaled(data[threadIdx.x])) * scale[1];
}

int main() {
  Array<float> data(random_values<float>(40, -1, 1));
  const float second = 0.25f;
  CHECK(cudaMemcpyToSymbol(scale, &second, sizeof second, sizeof second));
  transform<<<1, 40>>>(data);
  negate<<<1, 40>>>(data);
  show("linked", data);
  int count = 0;
  CHECK(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  std::printf("calls: %d\n", count);
}
