// Each kernel shows one part of the card.
#include "../timing.cuh"

constexpr int kCount = 1 << 25;
constexpr int kSome = 1 << 22;

template <class T>
__global__ void copy(T* out, const T* in) {
  out[thread_number()] = in[thread_number()];
}

__global__ void copy_with_barrier(float* out, const float* in) {
  __shared__ float tile[1024];
  tile[threadIdx.x] = in[thread_number()];
  __syncthreads();
  out[thread_number()] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void fill(float* out) { out[thread_number()] = 1; }

__global__ void read(float* out, const float* in) {
  if (in[thread_number()] == -1) out[thread_number()] = 1;
}

template <class T>
__global__ void copy_in_a_loop(T* out, const T* in, int count) {
#pragma unroll 1
  for (int i = thread_number(); i < count; i += gridDim.x * blockDim.x) out[i] = in[i];
}

template <int Loads>
__global__ void sum_in_a_loop(float* out, const float* in, int count) {
  const int threads = gridDim.x * blockDim.x;
  float sum = 0;
#pragma unroll 1
  for (int i = thread_number(); i + (Loads - 1) * threads < count; i += Loads * threads) {
    for (int k = 0; k < Loads; ++k) sum += in[i + k * threads];
  }
  out[thread_number()] = sum;
}

__global__ void read_strided(float* out, const float* in, int stride) {
  out[thread_number()] = in[thread_number() * stride];
}
__global__ void write_strided(float* out, const float* in, int stride) {
  out[thread_number() * stride] = in[thread_number()];
}
__global__ void update_strided(float* values, int stride) { values[thread_number() * stride] += 1; }

__global__ void copy_runs(float* out, const float* in, int run) {
  for (int i = thread_number() * run; i < (thread_number() + 1) * run; ++i) out[i] = in[i];
}

__global__ void gather(float* out, const float* in, unsigned mask) {
  out[thread_number()] = in[scrambled(thread_number()) & mask];
}

__global__ void scatter(float* out, unsigned mask) { out[scrambled(thread_number()) & mask] = 1; }

template <class T>
__global__ void count_in_bins(T* bins, unsigned mask, int spacing, T step) {
  atomicAdd(bins + (scrambled(thread_number()) & mask) * spacing, step);
}

template <class T>
__global__ void add_to_one(T* total, unsigned every) {
  if (threadIdx.x % every == 0) atomicAdd(total, T(threadIdx.x & 3));
}

__global__ void add_in_rows(float* bins, unsigned mask) {
  atomicAdd(bins + (thread_number() & mask), 1.0F);
}

__global__ void take_tickets(unsigned* out, unsigned* counter) {
  out[thread_number()] = atomicAdd(counter, 1);
}

template <class T>
__global__ void count_in_shared(T* out, unsigned mask, T step) {
  __shared__ T bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 32; ++i)
    atomicAdd(bins + (scrambled(thread_number() * 32 + i) & mask), step != 0 ? step : 1);
  __syncthreads();
  out[thread_number()] = bins[threadIdx.x];
}

__global__ void count_ones_in_shared(unsigned* out, unsigned mask) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 32; ++i) atomicAdd(bins + (scrambled(thread_number() * 32 + i) & mask), 1);
  __syncthreads();
  out[thread_number()] = bins[threadIdx.x];
}

__global__ void conflict(float* out, int stride) {
  __shared__ float tile[2048];
  for (int i = threadIdx.x; i < 2048; i += 256) tile[i] = i;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 128; ++i) sum += tile[(threadIdx.x * stride + i * 5) % 2048];
  out[thread_number()] = sum;
}

template <class T, class Step>
__global__ void iterate(T* values, int trips, Step step) {
  T value = values[thread_number()] + T(threadIdx.x + 1);
  for (int i = 0; i < trips; ++i) value = step(value, i);
  values[thread_number()] = value;
}

template <int Kind>
struct Step {
  int divisor = 7;

  template <class T>
  __device__ T operator()(T x, int i) const {
    if constexpr (Kind == 0) return x * T(0.999) + T(0.5);
    if constexpr (Kind == 1) return sin(x) + 1;
    if constexpr (Kind == 2) return exp(-x) + 1;
    if constexpr (Kind == 3) return 3 / (x + 1);
    if constexpr (Kind == 4) return sqrt(x + 2);
    if constexpr (Kind == 5) return (x * 31 + i) % (divisor + i);
    if constexpr (Kind == 6) return pow(x, T(0.9)) + 1;
    if constexpr (Kind == 7) return (threadIdx.x + i) % 2 == 0 ? sin(x) : log(x * x + 2);
  }
};

constexpr int kSide = 4096;

__global__ void five_points(float* out, const float* in) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == kSide - 1 || y == kSide - 1) return;
  const int i = y * kSide + x;
  out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - kSide] + in[i + kSide]);
}

__global__ void blur(float* out, const float* in, int radius, int side) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int row = y - radius; row <= y + radius; ++row) {
    for (int column = x - radius; column <= x + radius; ++column) {
      if (row >= 0 && row < side && column >= 0 && column < side) sum += in[row * side + column];
    }
  }
  out[y * side + x] = sum;
}

__global__ void product(float* c, const float* a, const float* b, int n, bool is_turned) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (is_turned) x ^= y, y ^= x, x ^= y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

template <int Tile>
__global__ void tiled_product(float* c, const float* a, const float* b, int n) {
  __shared__ float of_a[Tile][Tile], of_b[Tile][Tile];
  const int x = blockIdx.x * Tile + threadIdx.x, y = blockIdx.y * Tile + threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += Tile) {
    of_a[threadIdx.y][threadIdx.x] = a[y * n + start + threadIdx.x];
    of_b[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + x];
    __syncthreads();
    for (int k = 0; k < Tile; ++k) sum += of_a[threadIdx.y][k] * of_b[k][threadIdx.x];
    __syncthreads();
  }
  c[y * n + x] = sum;
}

__global__ void attract(float4* forces, const float4* bodies, int count) {
  const float4 own = bodies[thread_number()];
  float4 force{};
  for (int i = 0; i < count; ++i) {
    const float4 other = bodies[i];
    const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    const float near = rsqrtf(x * x + y * y + z * z + 1e-3F);
    const float pull = other.w * near * near * near;
    force.x += x * pull, force.y += y * pull, force.z += z * pull;
  }
  forces[thread_number()] = force;
}

__global__ void sort_in_local_memory(float* out, int count) {
  float values[32];
  for (int i = 0; i < count; ++i) values[i] = scrambled(thread_number() + i);
  float sum = 0;
  for (int i = 0; i < 4 * count; ++i) sum += values[i * 7 % 32];
  out[thread_number()] = sum;
}

void time_memory(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("copy_block", {32, 64, 128, 256, 512, 1024},
       [&](int threads) { copy<float><<<kCount / threads, threads>>>(out, in); });
  time("copy_wide_block", {64, 256, 1024}, [&](int threads) {
    copy<<<kCount / 4 / threads, threads>>>(out.as<float4>(), in.as<float4>());
  });
  time("copy_barrier", {128, 256, 1024},
       [&](int threads) { copy_with_barrier<<<kCount / threads, threads>>>(out, in); });
  time("fill_block", {256, 1024}, [&](int threads) { fill<<<kCount / threads, threads>>>(out); });
  time("read_block", {256, 512, 1024},
       [&](int threads) { read<<<kCount / threads, threads>>>(out, in); });
  time("copy_loop", {16, 132, 264, 528, 1056, 1200, 4096},
       [&](int blocks) { copy_in_a_loop<float><<<blocks, 256>>>(out, in, kCount); });
  time("copy_wide_loop", {16, 132, 264, 528, 1056, 4096}, [&](int blocks) {
    copy_in_a_loop<<<blocks, 256>>>(out.as<float4>(), in.as<float4>(), kCount / 4);
  });
  time("sum_one_load", {132, 528, 1056},
       [&](int blocks) { sum_in_a_loop<1><<<blocks, 256>>>(out, in, kCount); });
  time("sum_four_loads", {132, 264, 528, 1056},
       [&](int blocks) { sum_in_a_loop<4><<<blocks, 256>>>(out, in, kCount); });
  time("copy_megabytes", {1, 4, 8, 12, 16, 24, 32, 48},
       [&](int size) { copy<<<size * 256, 256>>>(out.as<float4>(), in.as<float4>()); });
  time("read_stride", {2, 4, 8, 16, 32},
       [&](int stride) { read_strided<<<kCount / stride / 256, 256>>>(out, in, stride); });
  time("write_stride", {2, 4, 8, 16, 32},
       [&](int stride) { write_strided<<<kCount / stride / 256, 256>>>(out, in, stride); });
  time("update_stride", {2, 8, 32},
       [&](int stride) { update_strided<<<kCount / stride / 256, 256>>>(out, stride); });
  time("copy_runs", {2, 4, 8, 16, 32, 128},
       [&](int run) { copy_runs<<<kCount / run / 256, 256>>>(out, in, run); });
  time("gather_bits", {10, 14, 18, 22, 23, 24, 25},
       [&](int bits) { gather<<<kSome / 256, 256>>>(out, in, (1 << bits) - 1); });
  time("scatter_bits", {18, 22, 25},
       [&](int bits) { scatter<<<kSome / 256, 256>>>(out, (1 << bits) - 1); });
}

void time_atomics(const Timer& time, const Array<float>& out) {
  constexpr int kBlocks = kSome / 256;
  unsigned* counts = out.as<unsigned>();
  time("bins", {2, 8, 32, 64, 128, 256, 512, 1024, 4096, 16384, 65536, 1 << 20},
       [&](int bins) { count_in_bins<<<kBlocks, 256>>>(counts, bins - 1, 1, 1U); });
  time("spaced_bins", {8, 32, 256},
       [&](int bins) { count_in_bins<<<kBlocks, 256>>>(counts, bins - 1, 32, 1U); });
  time("far_bins", {8, 256},
       [&](int bins) { count_in_bins<<<kBlocks, 256>>>(counts, bins - 1, 1056, 1U); });
  time("float_bins", {8, 256, 4096},
       [&](int bins) { count_in_bins<float><<<kBlocks, 256>>>(out, bins - 1, 1, 1.0F); });
  time("one_float_every", {1, 32, 256},
       [&](int every) { add_to_one<float><<<kBlocks, 256>>>(out, every); });
  time("one_integer_every", {1, 32},
       [&](int every) { add_to_one<<<kBlocks, 256>>>(counts, every); });
  time("one_double_every", {1, 32},
       [&](int every) { add_to_one<<<kBlocks, 256>>>(out.as<double>(), every); });
  time("rows", {8, 32, 256, 4096, 1 << 22},
       [&](int bins) { add_in_rows<<<kBlocks, 256>>>(out, bins - 1); });
  time("tickets", [&] { take_tickets<<<kBlocks, 256>>>(counts + 64, counts); });
  time("shared_ones", {1, 8, 256},
       [&](int bins) { count_ones_in_shared<<<2048, 256>>>(counts, bins - 1); });
  time("shared_bins", {1, 8, 256},
       [&](int bins) { count_in_shared<<<2048, 256>>>(counts, bins - 1, 2U); });
  time("shared_floats", {1, 8, 256},
       [&](int bins) { count_in_shared<float><<<2048, 256>>>(out, bins - 1, 2.0F); });
}

template <int Kind>
void time_step(const Timer& time, const std::string& name, int trips) {
  const Array<double> values(1 << 19);
  time(name + "_float", [&] { iterate<<<2048, 256>>>(values.as<float>(), trips, Step<Kind>{}); });
  check(cudaMemset(values, 0, sizeof(double) << 19));
  time(name + "_double", [&] { iterate<double><<<2048, 256>>>(values, trips, Step<Kind>{}); });
}

void time_arithmetic(const Timer& time, const Array<float>& out) {
  time("conflicts", {1, 2, 8, 32}, [&](int stride) { conflict<<<2048, 256>>>(out, stride); });
  time_step<0>(time, "multiply_add", 2000);
  time_step<1>(time, "sine", 64);
  time_step<2>(time, "exponential", 128);
  time_step<3>(time, "division", 128);
  time_step<4>(time, "root", 128);
  time_step<6>(time, "power", 32);
  time_step<7>(time, "divergent", 32);
  time("remainder", [&] { iterate<<<2048, 256>>>(out.as<int>(), 128, Step<5>{}); });
  time("long_remainder", [&] { iterate<<<2048, 256>>>(out.as<long long>(), 128, Step<5>{}); });
  time("one_warp", [&] { iterate<float><<<1, 32>>>(out, 50000, Step<0>{}); });
  time("local_memory", [&] { sort_in_local_memory<<<2048, 256>>>(out, 32); });
}

void time_applications(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("five_points", {8, 16, 32}, [&](int side) {
    five_points<<<dim3(kSide / side, kSide / side), dim3(side, side)>>>(out, in);
  });
  time("blur", {1, 3},
       [&](int radius) { blur<<<dim3(128, 128), dim3(16, 16)>>>(out, in, radius, 2048); });
  const float* other = in + (1 << 20);
  time("product", {16, 32}, [&](int side) {
    product<<<dim3(1024 / side, 1024 / side), dim3(side, side)>>>(out, in, other, 1024, false);
  });
  time("turned_product",
       [&] { product<<<dim3(16, 16), dim3(32, 32)>>>(out, in, other, 512, true); });
  time("tiled_product_16",
       [&] { tiled_product<16><<<dim3(64, 64), dim3(16, 16)>>>(out, in, other, 1024); });
  time("tiled_product_32",
       [&] { tiled_product<32><<<dim3(32, 32), dim3(32, 32)>>>(out, in, other, 1024); });
  time("bodies", {16, 512},
       [&](int blocks) { attract<<<blocks, 256>>>(out.as<float4>(), in.as<float4>(), 2048); });
}

int main(int argc, char** argv) {
  const Timer time(argc, argv);
  const Array<float> out(kCount), in(kCount);
  time_memory(time, out, in);
  time_atomics(time, out);
  check(cudaMemset(out, 0, kCount * sizeof(float)));
  time_arithmetic(time, out);
  time_applications(time, out, in);
}
