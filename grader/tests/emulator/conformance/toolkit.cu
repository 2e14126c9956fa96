// Smaller headers of the toolkit: complex numbers, 8-bit floats, cache hints and libcu++.
#include <cooperative_groups.h>
#include <cuComplex.h>
#include <cuda_fp8.h>

#include <cuda/atomic>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/complex>

#include "common.cuh"

// Each kernel runs as 4 blocks of 128 threads, and turns data[thread] into its result.
using Kernel = void(int*);
#define MINE data[global_index()]

__global__ void complex_numbers(int* data) {
  const cuFloatComplex z = cuCdivf(make_cuFloatComplex(MINE, 1), make_cuFloatComplex(3, 4));
  const cuda::std::complex<double> w(MINE / 100.0, 2);
  MINE = __float_as_int(cuCabsf(cuCmulf(z, z))) + int(100 * abs(exp(w)));
}

__global__ void eight_bit_floats(int* data) {
  MINE = 8 * float(__nv_fp8_e4m3(MINE * 0.3f)) + float(__nv_fp8_e5m2(float(MINE)));
}

__global__ void cache_hints(int* data) {
  const int sum = __ldcs(&MINE) + __ldcg(&MINE) + __ldca(&MINE) + __ldlu(&MINE) + __ldcv(&MINE);
  asm volatile("prefetch.global.L2 [%0];" ::"l"(data));
  __stcs(&MINE, sum);
  __stwt(&MINE, sum + 1);
}

// The fused adds are those of CUB 2.
__global__ void video_instructions(int* data) {
  unsigned value = MINE * 0x9e3779b9u;
  const unsigned count = threadIdx.x % 40;
  asm("vshr.u32.u32.u32.clamp.add %0, %0, %1, %0;" : "+r"(value) : "r"(count));
  asm("vshl.u32.u32.u32.clamp.add %0, %0, %1, %0;" : "+r"(value) : "r"(count));
  asm("vadd.u32.u32.u32.add %0, %0, %1, %0;" : "+r"(value) : "r"(count));
  MINE = __vsadu2(value, value >> 5);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> turn(1);

__global__ void semaphore(int* data) {
  if (threadIdx.x % 16 != 0) return;
  turn.acquire();
  data[0] += threadIdx.x;
  turn.release();
}

__device__ cuda::atomic<float, cuda::thread_scope_device> real;
__device__ cuda::atomic<short> narrow;
__device__ cuda::std::atomic<int> arrivals;

__global__ void atomic_objects(int* data) {
  real.fetch_add(0.5f);
  narrow.fetch_add(threadIdx.x % 3);
  if (++arrivals == 512) data[0] = real.load() + narrow.load();
}

__global__ void pipeline(int* data) {
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;
  __shared__ int stages[2][128];
  __shared__ alignas(State) char state[sizeof(State)];
  const auto block = cooperative_groups::this_thread_block();
  auto pipe = cuda::make_pipeline(block, reinterpret_cast<State*>(state));
  cuda::std::array<int, 4> seen{};
  for (int i = 0; i < 4; ++i) {
    pipe.producer_acquire();
    cuda::memcpy_async(block, stages[i % 2], data + 128 * blockIdx.x, sizeof stages[0], pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    seen[i] = stages[i % 2][(threadIdx.x + i) % 128];
    pipe.consumer_release();
  }
  block.sync();
  MINE = seen[MINE % 4];
}

// The heap has 8 MiB unless the program asks for more.
__global__ void heap_limit(int* data) {
  if (global_index() != 0) return;
  for (int i = 0; i < 3; ++i) {
    void* block = malloc(i == 1 ? 9 << 20 : 4 << 20);
    *(void* volatile*)data = block;
    data[2 + i] = block != nullptr;
    free(block);
  }
  data[0] = data[1] = 0;
}

void run(const char* name, Kernel* kernel) {
  Array<int> data(random_values<int>(512, 0, 1000));
  kernel<<<4, 128>>>(data);
  show(name, data);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
  RUN(complex_numbers), RUN(eight_bit_floats), RUN(cache_hints), RUN(semaphore);
  RUN(atomic_objects), RUN(pipeline), RUN(heap_limit), RUN(video_instructions);
}
