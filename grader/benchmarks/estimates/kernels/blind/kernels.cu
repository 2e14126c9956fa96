// Kernels that were written once the model was finished, and only then timed.
#include "../timing.cuh"

constexpr int kCount = 1 << 24;

struct Pixel {
  unsigned char red, green, blue;
};

struct Body {
  float place[3], speed[3], mass;
};

__global__ void spread_out(float* out, const float* in, int step) {
  out[step * thread_number()] = 2 * in[thread_number()];
}

__global__ void split_pairs(float* out, const float2* in, int count) {
  const float2 pair = in[thread_number()];
  out[thread_number()] = pair.x;
  out[count + thread_number()] = pair.y;
}

__global__ void differences(double* out, const double* in) {
  out[thread_number()] = in[thread_number() + 1] - in[thread_number()];
}

__global__ void invert(Pixel* pixels) {
  Pixel& pixel = pixels[thread_number()];
  pixel = {pixel.blue, pixel.red, pixel.green};
}

__global__ void advance(Body* bodies) {
  Body& body = bodies[thread_number()];
  for (int axis = 0; axis < 3; ++axis) body.place[axis] += 0.01f * body.speed[axis];
}

__global__ void column_maxima(float* out, const float* in, int width, int rows) {
  float largest = 0;
  for (int row = 0; row < rows; ++row)
    largest = fmaxf(largest, in[(blockIdx.y * rows + row) * width + thread_number()]);
  out[blockIdx.y * width + thread_number()] = largest;
}

__global__ void draw(unsigned* numbers, unsigned range) {
  numbers[thread_number()] = scrambled(thread_number() + 77) % range;
}

__global__ void fetch(float* out, const float* table, const unsigned* places) {
  out[thread_number()] = table[places[thread_number()]];
}

__global__ void fetch_twice(unsigned* out, const unsigned* places) {
  out[thread_number()] = places[places[thread_number()]];
}

__global__ void mark(unsigned char* flags, const unsigned* places) {
  atomicOr(reinterpret_cast<unsigned*>(flags) + places[thread_number()] / 32,
           1U << places[thread_number()] % 32);
}

__global__ void add_to_bins(float* bins, const unsigned* places) {
  atomicAdd(bins + places[thread_number()], 0.5f);
}

__global__ void smallest(unsigned* out, const unsigned* numbers) {
  unsigned least = numbers[thread_number()];
  for (int apart = 16; apart > 0; apart /= 2)
    least = min(least, __shfl_xor_sync(~0U, least, apart));
  if (threadIdx.x % 32 == 0) atomicMin(out, least);
}

__global__ void count_digits(unsigned* out, const unsigned* numbers) {
  __shared__ unsigned counts[10];
  if (threadIdx.x < 10) counts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned rest = numbers[thread_number()]; rest != 0; rest /= 10)
    atomicAdd(counts + rest % 10, 1);
  __syncthreads();
  if (threadIdx.x < 10) atomicAdd(out + threadIdx.x, counts[threadIdx.x]);
}

__global__ void walk_columns(float* out, int width) {
  __shared__ float table[128 * 40];
  for (int i = threadIdx.x; i < 128 * 40; i += 128) table[i] = i;
  __syncthreads();
  float sum = 0;
  for (int trip = 0; trip < 96; ++trip) sum += table[threadIdx.x * width + trip % width];
  out[thread_number()] = sum;
}

__global__ void doubling_scan(float* out, const float* in) {
  __shared__ float sums[512];
  sums[threadIdx.x] = in[thread_number()];
  for (unsigned apart = 1; apart < 512; apart *= 2) {
    __syncthreads();
    const float left = threadIdx.x >= apart ? sums[threadIdx.x - apart] : 0;
    __syncthreads();
    sums[threadIdx.x] += left;
  }
  out[thread_number()] = sums[threadIdx.x];
}

__global__ void swap_neighbours(unsigned* out, const unsigned* in) {
  __shared__ unsigned keys[256];
  for (const int half : {0, 128})
    keys[half + threadIdx.x] = in[256 * blockIdx.x + half + threadIdx.x];
  for (int round = 0; round < 64; ++round) {
    __syncthreads();
    const unsigned i = 2 * threadIdx.x + round % 2;
    if (i == 255) continue;
    const unsigned left = keys[i], right = keys[i + 1];
    if (left > right) keys[i] = right, keys[i + 1] = left;
  }
  __syncthreads();
  out[thread_number()] = keys[threadIdx.x];
}

__global__ void common_divisor(unsigned* out, const unsigned* numbers) {
  unsigned a = numbers[thread_number()], b = thread_number() + 1;
  while (b != 0) {
    const unsigned rest = a % b;
    a = b;
    b = rest;
  }
  out[thread_number()] = a;
}

__global__ void by_parity(float* out) {
  float x = threadIdx.x;
  if (threadIdx.x % 2 == 0) {
    for (int i = 0; i < 100; ++i) x = sqrtf(x + 2);
  } else {
    for (int i = 0; i < 100; ++i) x = 0.9f * x + 1;
  }
  out[thread_number()] = x;
}

template <class T>
__global__ void logistic_map(T* out) {
  T x = T(0.1) + thread_number() * T(1e-7);
  for (int i = 0; i < 300; ++i) x = T(3.7) * x * (1 - x);
  out[thread_number()] = x;
}

__global__ void distances(double* out) {
  const double angle = thread_number() * 1e-6;
  out[thread_number()] = sqrt(1 + sin(angle) * cos(2 * angle)) + log(1 + angle);
}

__global__ void waves(float* out) {
  float sum = 0;
  for (int k = 1; k <= 32; ++k) sum += __sinf(k * 1e-3f * thread_number()) / k;
  out[thread_number()] = sum;
}

__global__ void edges(float* out, const float* in, int width) {
  const float* at = in + (blockIdx.y * blockDim.y + threadIdx.y + 1) * width + thread_number() + 1;
  const float x =
      at[1 - width] + 2 * at[1] + at[1 + width] - at[-1 - width] - 2 * at[-1] - at[width - 1];
  const float y = at[width - 1] + 2 * at[width] + at[width + 1] - at[-1 - width] - 2 * at[-width] -
                  at[1 - width];
  out[at - in] = fabsf(x) + fabsf(y);
}

__global__ void moving_mean(float* out, const float* in, int length) {
  float sum = 0;
  for (int k = 0; k < length; ++k) sum += in[thread_number() + k];
  out[thread_number()] = sum / length;
}

__global__ void product_by_tiles_of_32(float* out, const float* a, const float* b, int n) {
  __shared__ float left[32][32], right[32][32];
  const int x = threadIdx.x, y = threadIdx.y, row = 32 * blockIdx.y + y,
            column = 32 * blockIdx.x + x;
  float sum = 0;
  for (int start = 0; start < n; start += 32) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

__global__ void nearest_centre(int* out, const float2* points, const float2* centres, int count) {
  const float2 point = points[thread_number()];
  float least = 1e30f;
  int nearest = 0;
  for (int c = 0; c < count; ++c) {
    const float x = centres[c].x - point.x, y = centres[c].y - point.y;
    if (x * x + y * y < least) least = x * x + y * y, nearest = c;
  }
  out[thread_number()] = nearest;
}

__global__ void energy(float* out, const Body* bodies, int count) {
  const Body own = bodies[thread_number()];
  float sum = 0;
  for (int other = 0; other < count; ++other) {
    float squared = 0.1f;
    for (int axis = 0; axis < 3; ++axis) {
      const float apart = bodies[other].place[axis] - own.place[axis];
      squared += apart * apart;
    }
    sum += bodies[other].mass / sqrtf(squared);
  }
  out[thread_number()] = sum;
}

__global__ void count_from_one(float* out) { out[thread_number()] = 1 + thread_number() % 1000; }

void time_layouts(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("spread_out", {2, 5},
       [&](int step) { spread_out<<<kCount / step / 256, 256>>>(out, in, step); });
  time("split_pairs",
       [&] { split_pairs<<<kCount / 2 / 512, 512>>>(out, in.as<float2>(), kCount / 2); });
  time("differences",
       [&] { differences<<<kCount / 2 / 128 - 1, 128>>>(out.as<double>(), in.as<double>()); });
  time("invert", [&] { invert<<<kCount / 256, 256>>>(out.as<Pixel>()); });
  time("advance", [&] { advance<<<kCount / 7 / 256, 256>>>(out.as<Body>()); });
  time("column_maxima", [&] { column_maxima<<<dim3(16, 16), 256>>>(out, in, 4096, 256); });
  time("edges", [&] { edges<<<dim3(124, 496), dim3(32, 8)>>>(out, in, 4000); });
  time("moving_mean", {5, 25},
       [&](int length) { moving_mean<<<kCount / 2 / 256, 256>>>(out, in, length); });
  time("doubling_scan", [&] { doubling_scan<<<8192, 512>>>(out, in); });
}

void time_indices(const Timer& time, const Array<float>& out, const Array<float>& in) {
  constexpr int kBlocks = 8192;
  const Array<unsigned> numbers(256 * kBlocks);
  unsigned* results = out.as<unsigned>();
  for (const int range : {2000, 8'000'000}) {
    draw<<<kBlocks, 256>>>(numbers, range);
    const std::string end = "_" + std::to_string(range);
    time("fetch" + end, [&] { fetch<<<kBlocks, 256>>>(out, in, numbers); });
    time("add_to_bins" + end, [&] { add_to_bins<<<kBlocks, 256>>>(out, numbers); });
  }
  draw<<<kBlocks, 256>>>(numbers, 256 * kBlocks);
  time("fetch_twice", [&] { fetch_twice<<<kBlocks, 256>>>(results, numbers); });
  time("mark", [&] { mark<<<kBlocks, 256>>>(out.as<unsigned char>(), numbers); });
  time("smallest", [&] { smallest<<<kBlocks, 256>>>(results, numbers); });
  time("count_digits", [&] { count_digits<<<kBlocks, 256>>>(results, numbers); });
  time("swap_neighbours", [&] { swap_neighbours<<<kBlocks, 128>>>(results, numbers); });
  time("common_divisor", [&] { common_divisor<<<kBlocks, 256>>>(results, numbers); });
}

void time_arithmetic(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("walk_columns", {24, 32, 33}, [&](int width) { walk_columns<<<4096, 128>>>(out, width); });
  time("by_parity", [&] { by_parity<<<4096, 256>>>(out); });
  time("logistic_map", [&] { logistic_map<float><<<4096, 256>>>(out); });
  time("logistic_map_double", [&] { logistic_map<<<4096, 256>>>(out.as<double>()); });
  time("distances", [&] { distances<<<8192, 256>>>(out.as<double>()); });
  time("waves", [&] { waves<<<8192, 256>>>(out); });
  time("product_by_tiles_of_32", [&] {
    product_by_tiles_of_32<<<dim3(24, 24), dim3(32, 32)>>>(out, in, in + (1 << 20), 768);
  });
  time("nearest_centre", [&] {
    nearest_centre<<<4096, 256>>>(out.as<int>(), in.as<float2>(), in.as<float2>(), 100);
  });
  time("energy", [&] { energy<<<64, 128>>>(out, in.as<Body>(), 4096); });
}

int main(int argc, char** argv) {
  const Timer time(argc, argv);
  const Array<float> out(kCount), in(kCount);
  count_from_one<<<kCount / 256, 256>>>(in);
  time_layouts(time, out, in);
  time_indices(time, out, in);
  time_arithmetic(time, out, in);
}
