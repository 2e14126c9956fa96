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

__global__ void meets_after_a_loop(unsigned* data, int) {
  unsigned value = threadIdx.x;
#pragma unroll 1
  for (unsigned i = 0; i < threadIdx.x % 4; ++i) value = value * value + data[64];
  data[threadIdx.x] = value;
}

// `data` is a buffer that nothing writes.
__global__ void slides_over_input(const float* data, int trips) {
  __shared__ float tile[4 * 128];
  for (int i = threadIdx.x; i < 4 * 128; i += 128) tile[i] = 0;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < trips; ++i) sum += data[threadIdx.x + i] + tile[2 * threadIdx.x + i];
  if (sum != 0) __trap();
}

enum Mistake { kNoMistake, kSkipsBarrier, kFillsTooLittle, kReadsTooFar, kRewritesItsOwn };

static __device__ void use_a_tile(float* data, Mistake mistake) {
  __shared__ float tile[128];
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
    if (mistake != kFillsTooLittle || threadIdx.x != 5) tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < (mistake == kReadsTooFar ? 129 : 40); ++i)
      sum += tile[mistake == kRewritesItsOwn ? threadIdx.x : i];
    if (mistake == kRewritesItsOwn) sum = tile[threadIdx.x] *= 2;
    if (mistake != kSkipsBarrier) __syncthreads();
    if (mistake == kSkipsBarrier && round == 1) tile[threadIdx.x] = -1;
  }
  data[GLOBAL_INDEX] = sum;
}

#define LATE_BLOCK(name, mistake)                                 \
  __global__ void name(float* data, int block) {                  \
    use_a_tile(data, blockIdx.x == block ? mistake : kNoMistake); \
  }
LATE_BLOCK(rereads_a_tile, kNoMistake)
LATE_BLOCK(late_block_skips_a_barrier, kSkipsBarrier)
LATE_BLOCK(late_block_fills_too_little, kFillsTooLittle)
LATE_BLOCK(late_block_reads_too_far, kReadsTooFar)
LATE_BLOCK(late_block_rewrites_its_own, kRewritesItsOwn)

__global__ void walks_alone(float* data, int step) {
  for (int i = 0; i < 200'000; i += step) data[i] += 1;
}

__global__ void walks_with_barriers(float* data, int step) {
  for (size_t i = threadIdx.x; i < 5000 + threadIdx.x; i += step) {
    data[i] += 1;
    __syncthreads();
  }
}

__global__ void repeats_a_walk(float* data, int step) {
  for (int round = 0; round < 300; round += step) {
    for (int i = 0; i < 777 + step; ++i) data[i] += round;
  }
}

__global__ void counts_for_years(float* data, int zero) {
  for (size_t i = 0; i < (size_t{1} << 44) + zero; ++i) data[i % 1000] += 1;
}

__global__ void uses_tensor_cores(float* data, int) {
  unsigned value;
  asm volatile("mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32 {%0, %0}, {%0}, {%0}, {%0, %0};"
               : "=r"(value));
  data[0] = value;
}
}
