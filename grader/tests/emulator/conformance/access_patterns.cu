// One launch for each access pattern, whose name is printed. access_patterns.counts has what Nsight
// Compute counted for them.
#include <string>

#include "common.cuh"

// The element that each lane touches; a lane with -1 sits out.
__constant__ int chosen[32];

template <class T>
__global__ void in_global(const T* in, T* out) {
  const int index = chosen[threadIdx.x];
  if (index >= 0) out[index] = in[index];
}

// Lanes that share an element store the same value. The result goes out only after a barrier,
// since global traffic at the same time would count as conflicts.
template <class T>
__global__ void in_shared(T value, T* out) {
  __shared__ T slots[1100];
  const int index = chosen[threadIdx.x];
  if (index >= 0) slots[index] = value;
  __syncthreads();
  if (index >= 0) value = slots[index];
  __syncthreads();
  out[threadIdx.x] = value;
}

template <class T>
void launch_pattern(const std::string& name, const std::vector<int>& elements, void* in,
                    void* out) {
  CHECK(cudaMemcpyToSymbol(chosen, elements.data(), sizeof chosen));
  std::printf("global,%zu-byte,%s\n", sizeof(T), name.c_str());
  in_global<<<1, 32>>>((T*)in, (T*)out);
  std::printf("shared,%zu-byte,%s\n", sizeof(T), name.c_str());
  in_shared<<<1, 32>>>(T{}, (T*)out);
}

void pattern(const std::string& name, void* in, void* out, auto element_of) {
  std::vector<int> elements;
  for (int lane = 0; lane < 32; ++lane) elements.push_back(element_of(lane));
  launch_pattern<char>(name, elements, in, out);
  launch_pattern<float>(name, elements, in, out);
  launch_pattern<double>(name, elements, in, out);
  launch_pattern<float4>(name, elements, in, out);
}

struct Particle {
  float x, y, z, mass, charge;
};

__global__ void array_of_structs(const Particle* in, float* out) {
  const Particle particle = in[global_index()];
  out[global_index()] = particle.x + particle.y * particle.mass;
}

__global__ void guarded_add(const float* in, float* out, int n) {
  if (global_index() < n) out[global_index()] = in[global_index()] + __ldg(&in[global_index() + n]);
}

__global__ void naive_transpose(const float* in, float* out, int n) {
  const int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

template <int kPadding>
__global__ void tiled_transpose(const float* in, float* out) {
  __shared__ float tile[32][32 + kPadding];
  for (int y = 0; y < 32; ++y) tile[y][threadIdx.x] = in[y * 32 + threadIdx.x];
  __syncthreads();
  for (int y = 0; y < 32; ++y) out[y * 32 + threadIdx.x] = ((volatile float*)tile[threadIdx.x])[y];
}

__global__ void naive_product(const float* in, float* out, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[threadIdx.y * n + k] * in[(n + k) * n + threadIdx.x];
  out[threadIdx.y * n + threadIdx.x] = sum;
}

__global__ void strided_tree(const float* in, float* out) {
  __shared__ float partial[256];
  partial[threadIdx.x] = in[threadIdx.x];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const int index = 2 * step * threadIdx.x;
    if (index < blockDim.x) partial[index] += partial[index + step];
  }
  if (threadIdx.x == 0) *out = partial[0];
}

__global__ void either_branch(const float* in, float* out) {
  if (threadIdx.x % 3 == 0) {
    for (int i = 0; i < threadIdx.x; ++i) out[threadIdx.x * 32 + i] = in[i];
  } else {
    atomicAdd(&out[2000], in[threadIdx.x]);
  }
}

#define PATTERN(name, element) pattern(name, in, out, [&](int lane) { return element; })
#define KERNEL(name, ...) std::printf("kernel," name "\n"), __VA_ARGS__

int main() {
  Array<float> in(1 << 14, 0), out(1 << 14, 0);
  for (int stride : {0, 1, 2, 3, 4, 8, 16, 32, 33}) {
    PATTERN("stride-" + std::to_string(stride), lane * stride);
  }
  PATTERN("offset-1", lane + 1);
  PATTERN("reversed", 31 - lane);
  PATTERN("pairs", lane / 2);
  PATTERN("pairs-apart", lane / 4 * 2 + lane % 2);
  PATTERN("fours", lane / 4);
  PATTERN("halves-alike", lane % 16);
  PATTERN("quarters-alike", lane % 8);
  PATTERN("halves-interleaved", lane % 16 * 2 + lane / 16);
  PATTERN("two-rows", lane / 16 * 32);
  PATTERN("pairs-in-one-bank", lane / 2 * 32);
  PATTERN("odd-lanes", lane % 2 == 1 ? lane : -1);
  PATTERN("five-lanes", lane < 5 ? lane * 16 : -1);
  PATTERN("first-and-last", lane % 31 == 0 ? lane / 31 * 32 : -1);
  PATTERN("no-lanes", -1);
  for (int range : {16, 64, 1024})
    PATTERN("random-" + std::to_string(range), int(next_random() % range));

  KERNEL("array-of-structs", array_of_structs<<<2, 64>>>((Particle*)in.data(), out));
  KERNEL("guarded-add", guarded_add<<<11, 100>>>(in, out, 1001));
  KERNEL("naive-transpose", naive_transpose<<<dim3(4, 4), dim3(16, 16)>>>(in, out, 50));
  KERNEL("tiled-transpose", tiled_transpose<0><<<1, 32>>>(in, out));
  KERNEL("padded-transpose", tiled_transpose<1><<<1, 32>>>(in, out));
  KERNEL("naive-product", naive_product<<<1, dim3(18, 18)>>>(in, out, 18));
  KERNEL("strided-tree", strided_tree<<<1, 256>>>(in, out));
  KERNEL("either-branch", either_branch<<<1, 32>>>(in, out));
  finish();
}
