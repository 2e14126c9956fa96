// Kernels that the tests launch by name, in shapes of their own.
#define GLOBAL_INDEX (blockIdx.x * size_t{blockDim.x} + threadIdx.x)

extern "C" {

__global__ void increment(float* data, int stride) { data[GLOBAL_INDEX * stride] += 1; }

// The last block also touches an element of the block at `victim`.
__global__ void increment_with_a_race(float* data, int victim) {
  data[GLOBAL_INDEX] += 1;
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) data[victim] += 1;
}

__global__ void sum_with_atomics(float* data, int) { atomicAdd(data, 1.0F / (1 + GLOBAL_INDEX)); }

__global__ void sum_by_blocks(float* data, int) {
  if (threadIdx.x == 0) atomicAdd(data, 1.0F / (1 + blockIdx.x));
  if (GLOBAL_INDEX > 0) data[GLOBAL_INDEX] = 1;
}

// The block at `reader` looks at its own sum. If that is also another block's, they race.
__global__ void reads_its_sum(float* data, int reader) {
  if (threadIdx.x == 1) atomicAdd(&data[blockIdx.x % 2000], 1);
  __syncthreads();
  if (blockIdx.x == reader && threadIdx.x == 0) data[5000] = data[reader % 2000];
}

// Only a late block writes to what the others read.
__global__ void writes_its_input(float* data, int writer) {
  if (data[blockIdx.x] == 0 && blockIdx.x == writer) data[threadIdx.x] = 1;
}

__global__ void column_of_a_tile(float* data, int pitch) {
  __shared__ float tile[33 * 32];
  tile[threadIdx.x * pitch] = 1;
  __syncthreads();
  data[threadIdx.x] = tile[threadIdx.x / 2 * pitch];
}

__global__ void independent_loads(float* data, int) { data[0] = data[100] + data[200] + data[300]; }

__global__ void guarded_loads(float* data, int) {
  float sum = 0;
  for (int k = 1; k <= 4; ++k) {
    if (threadIdx.x * k < 500) sum += data[threadIdx.x + 100 * k];
  }
  data[threadIdx.x] = sum;
}

__global__ void chained_loads(int* data, int) { data[9] = data[data[data[1]]]; }

__global__ void meets_after_a_loop(unsigned* data, int) {
  unsigned value = threadIdx.x;
#pragma unroll 1
  for (unsigned i = 0; i < threadIdx.x % 4; ++i) value = value * value + data[64];
  data[threadIdx.x] = value;
}

__global__ void uses_tensor_cores(float* data, int) {
  unsigned value;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(value) : "l"(data));
  data[0] = value;
}
}
