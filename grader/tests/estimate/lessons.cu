// Benchmarks as lectures have them. Each prints a name, and microseconds or cycles.
#include "../../benchmarks/estimates/kernels/timing.cuh"

constexpr int kSide = 2048;
constexpr int kCount = kSide * kSide;

__global__ void turn_directly(float* out, const float* in) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) out[x * kSide + y + j] = in[(y + j) * kSide + x];
}

template <int Width>
__global__ void turn_tiles(float* out, const float* in) {
  __shared__ float tile[32][Width];
  const int x = threadIdx.x, y = threadIdx.y;
  for (int j = y; j < y + 32; j += 8)
    tile[j][x] = in[(blockIdx.y * 32 + j) * kSide + blockIdx.x * 32 + x];
  __syncthreads();
  for (int j = y; j < y + 32; j += 8)
    out[(blockIdx.x * 32 + j) * kSide + blockIdx.y * 32 + x] = tile[x][j];
}

__global__ void add_up(float* total) { atomicAdd(total, 1.0F); }

__global__ void scale(float* values, int count) {
  for (int i = thread_number(); i < count; i += gridDim.x * blockDim.x) values[i] *= 2;
}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

// The second time round, each load finds its line in the cache that holds `lines` of them.
__global__ void chase(const int* zeros, int lines) {
  int seen = 0;
  long long start = 0;
  for (int round = 0; round < 2; ++round) {
    start = clock64();
    for (int line = 0; line < lines; ++line) seen = zeros[32 * line + seen];
  }
  if (seen == 0) printf("chase_%d %lld\n", lines, (clock64() - start) / lines);
}

void time_streams(const Timer& time, float* values) {
  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams) check(cudaStreamCreate(&stream));
  float* pinned = nullptr;
  check(cudaMallocHost(&pinned, kCount * sizeof(float)));
  time("spins", {1, 4}, [&](int count) {
    for (int i = 0; i < 4; ++i) spin<<<1, 1, 0, streams[i % count]>>>(2'000'000);
  });
  time("pipeline", {1, 4}, [&](int count) {
    constexpr int kPart = kCount / 8;
    for (int i = 0; i < 8; ++i) {
      const cudaStream_t stream = streams[i % count];
      check(cudaMemcpyAsync(values + i * kPart, pinned + i * kPart, 4 * kPart, cudaMemcpyDefault,
                            stream));
      scale<<<512, 256, 0, stream>>>(values + i * kPart, kPart);
      check(cudaMemcpyAsync(pinned + i * kPart, values + i * kPart, 4 * kPart, cudaMemcpyDefault,
                            stream));
    }
  });
  check(cudaFreeHost(pinned));
  for (cudaStream_t stream : streams) check(cudaStreamDestroy(stream));
}

int main(int argc, char** argv) {
  const Timer time(argc, argv);
  const Array<float> out(kCount), in(kCount);
  const dim3 grid(kSide / 32, kSide / 32), block(32, 8);
  time("direct", [&] { turn_directly<<<grid, block>>>(out, in); });
  time("tiled", [&] { turn_tiles<32><<<grid, block>>>(out, in); });
  time("padded", [&] { turn_tiles<33><<<grid, block>>>(out, in); });
  time("atomics", [&] { add_up<<<256, 256>>>(out); });
  time("two_blocks", [&] { scale<<<2, 256>>>(out, kCount / 8); });
  time_streams(time, out);
  for (const int lines : {64, 8192}) chase<<<1, 1>>>(in.as<int>(), lines);
  check(cudaDeviceSynchronize());
}
