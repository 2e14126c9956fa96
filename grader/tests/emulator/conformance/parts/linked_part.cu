__device__ int calls = 2;
__constant__ float scale[2] = {3, 1};

static __device__ int offset = -7;
static __device__ __noinline__ float shifted(float x) { return x - offset; }

__device__ float scaled(float x) {
  atomicAdd(&calls, 1);
  return shifted(x) * scale[0];
}

__global__ void negate(float* data) { data[threadIdx.x] = -data[threadIdx.x]; }
