// One learner's mistake a kernel. The argument names the one to launch.
// cases: past_end before_start shared_end dynamic_end constant_end local_end inlined misaligned
// cases: freed host_array unset_global unset_shared no_barrier reused_tile within_warp lost_update
// cases: shared_counter in_place no_fence split_barrier uneven_loop endless deadlock tensor_core
#include <mma.h>

#include <cstring>

// Each kernel runs as 2 blocks of 64 threads. `data` has 100 set floats, and `out` 128 unset ones.
#define KERNEL(name) __global__ void name(float* data, float* out)
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define T threadIdx.x

__constant__ float weights[32];
__device__ float* stale;
__device__ float* on_host;
__device__ int flag;

KERNEL(past_end) {
  if (I <= 100) data[I] = 1;  // finds past_end: out-of-bounds
}

KERNEL(before_start) {
  if (I < 100) out[I] = data[int(I) - 1];  // finds before_start: out-of-bounds
}

KERNEL(shared_end) {
  __shared__ float tile[64];
  tile[T] = data[T];
  __syncthreads();
  out[I] = tile[T + 1];  // finds shared_end: out-of-bounds
}

KERNEL(dynamic_end) {
  extern __shared__ float sized_in_elements[];
  sized_in_elements[T] = data[T];  // finds dynamic_end: out-of-bounds
}

KERNEL(constant_end) {
  out[I] = weights[T];  // finds constant_end: out-of-bounds
}

KERNEL(local_end) {
  float recent[8];
  for (int i = 0; i < 8; ++i) recent[i] = data[i];
  out[I] = recent[T % 9];  // finds local_end: out-of-bounds
}

KERNEL(inlined) {
  atomicAdd(&data[I], 1);  // finds inlined: out-of-bounds
}

KERNEL(misaligned) {
  reinterpret_cast<float2*>(out + 1)[I / 4] = {1, 2};  // finds misaligned: misaligned
}

KERNEL(freed) {
  out[I] = stale[0];  // finds freed: use-after-free
}

KERNEL(host_array) {
  out[I] = on_host[0];  // finds host_array: host-pointer
}

KERNEL(unset_global) {
  out[I] += data[T];  // finds unset_global: uninitialized
}

KERNEL(unset_shared) {
  __shared__ float tile[64];
  if (I < 100) tile[T] = data[I];
  __syncthreads();
  out[I] = 2 * tile[63 - T];  // finds unset_shared: uninitialized
}

KERNEL(no_barrier) {
  __shared__ float tile[64];
  tile[T] = data[T];
  out[I] = 2 * tile[63 - T];  // finds no_barrier: race
}

KERNEL(reused_tile) {
  __shared__ float tile[64];
  float sum = 0;
  for (int round = 0; round < 3; ++round) {
    tile[T] = data[T + round];
    __syncthreads();
    sum += tile[63 - T];  // finds reused_tile: race
  }
  out[I] = sum;
}

KERNEL(within_warp) {
  __shared__ float tile[64];
  tile[T] = data[T];
  __syncthreads();
  if (T < 31) tile[T] += tile[T + 1];  // finds within_warp: race
  __syncthreads();
  out[I] = tile[T];
}

KERNEL(lost_update) {
  if (T == 0) data[0] += 1;  // finds lost_update: race
}

KERNEL(shared_counter) {
  __shared__ int count;
  if (T == 0) count = 0;
  __syncthreads();
  ++count;  // finds shared_counter: race
  __syncthreads();
  out[I] = count;
}

KERNEL(in_place) {
  const float next = I < 99 ? data[I + 1] : 0;
  __syncthreads();
  if (I < 100) data[I] = next + I;  // finds in_place: race
}

KERNEL(no_fence) {
  if (T != 0) return;
  data[blockIdx.x] = 5;
  if (atomicAdd(&flag, 1) == 1) out[0] = data[1 - blockIdx.x];  // finds no_fence: race
}

KERNEL(split_barrier) {
  out[I] = 0;
  if (T < 40) __syncthreads();  // finds split_barrier: barrier-divergence
  out[I] += data[T];
  __syncthreads();
}

KERNEL(uneven_loop) {
  for (int i = T; i < 100; i += 64) __syncthreads();  // finds uneven_loop: barrier-divergence
  out[I] = 1;
  __syncthreads();
}

KERNEL(endless) {
  for (unsigned i = T; i != 1000; i += 2) out[I] = i, __threadfence();  // finds endless: hang
}

KERNEL(deadlock) {
  while (atomicAdd(&flag, 0) == 0) continue;  // finds deadlock: hang
}

KERNEL(tensor_core) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 8, 8, 128, int> bits;
  fill_fragment(bits, 0);
  store_matrix_sync((int*)out, bits, 8, mem_row_major);  // finds tensor_core: unsupported
}

#define LAUNCH(name) \
  if (std::strcmp(argv[1], #name) == 0) name<<<2, 64, 64>>>(data, out)

int main(int, char** argv) {
  float *data, *out, *gone, array[4] = {}, *host = array;
  cudaMalloc(&data, 100 * sizeof(float));
  cudaMalloc(&out, 128 * sizeof(float));
  cudaMalloc(&gone, sizeof(float));
  cudaMemset(data, 0, 100 * sizeof(float));
  cudaFree(gone);
  cudaMemcpyToSymbol(stale, &gone, sizeof gone);
  cudaMemcpyToSymbol(on_host, &host, sizeof host);
  LAUNCH(past_end);
  LAUNCH(before_start);
  LAUNCH(shared_end);
  LAUNCH(dynamic_end);
  LAUNCH(constant_end);
  LAUNCH(local_end);
  LAUNCH(inlined);
  LAUNCH(misaligned);
  LAUNCH(freed);
  LAUNCH(host_array);
  LAUNCH(unset_global);
  LAUNCH(unset_shared);
  LAUNCH(no_barrier);
  LAUNCH(reused_tile);
  LAUNCH(within_warp);
  LAUNCH(lost_update);
  LAUNCH(shared_counter);
  LAUNCH(in_place);
  LAUNCH(no_fence);
  LAUNCH(split_barrier);
  LAUNCH(uneven_loop);
  LAUNCH(endless);
  LAUNCH(deadlock);
  LAUNCH(tensor_core);
  cudaFree(data);
  cudaFree(out);
}
