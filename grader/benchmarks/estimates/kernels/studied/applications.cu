// Kernels of the kinds that courses teach.
#include "../timing.cuh"

constexpr int kCount = 1 << 24;

struct Particle {
  float x, y, z, speed_x, speed_y, speed_z, mass;
};

struct Pixel {
  unsigned char red, green, blue;
};

__global__ void every_third(double* out, const double* in) {
  out[thread_number()] = 2 * in[3 * thread_number()];
}

__global__ void shifted(float* values, int offset) { values[thread_number() + offset] += 1; }

__global__ void row_sums(float* out, const float* in, int width) {
  float sum = 0;
  for (int x = 0; x < width; ++x) sum += in[thread_number() * width + x];
  out[thread_number()] = sum;
}

__global__ void column_sums(float* out, const float* in, int height) {
  float sum = 0;
  for (int y = 0; y < height; ++y) sum += in[y * gridDim.x * blockDim.x + thread_number()];
  out[thread_number()] = sum;
}

__global__ void make_indices(unsigned* indices, unsigned range, unsigned run) {
  indices[thread_number()] =
      (scrambled(thread_number() / run) * run + thread_number() % run) % range;
}

__global__ void take(float* out, const float* in, const unsigned* indices) {
  out[thread_number()] = in[indices[thread_number()]];
}

__global__ void sparse_product(float* out, const float* values, const unsigned* columns,
                               const float* vector) {
  float sum = 0;
  for (unsigned i = 12 * thread_number(); i < 12 * thread_number() + 12; ++i)
    sum += values[i] * vector[columns[i]];
  out[thread_number()] = sum;
}

__global__ void follow_links(unsigned* out, const unsigned* links, int hops) {
  unsigned place = thread_number();
  while (hops-- > 0) place = links[place] ^ hops;
  out[thread_number()] = place;
}

__global__ void move_particles(Particle* all, float step) {
  Particle& one = all[thread_number()];
  one.x += step * one.speed_x;
  one.y += step * one.speed_y;
  one.z += step * one.speed_z;
}

__global__ void total_mass(float* out, const Particle* all) {
  out[thread_number()] = all[thread_number()].mass;
}

__global__ void to_grey(unsigned char* out, const Pixel* in) {
  const Pixel pixel = in[thread_number()];
  out[thread_number()] = 0.3F * pixel.red + 0.59F * pixel.green + 0.11F * pixel.blue;
}

__global__ void make_letters(unsigned char* text) {
  text[thread_number()] = scrambled(thread_number()) % 251;
}

__global__ void histogram(unsigned* bins, const unsigned char* text) {
  atomicAdd(&bins[text[thread_number()]], 1);
}

__global__ void private_histogram(unsigned* bins, const unsigned char* text, int count) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_number(); i < count; i += gridDim.x * blockDim.x) atomicAdd(&own[text[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void dot_by_warps(float* total, const float* a, const float* b) {
  float product = a[thread_number()] * b[thread_number()];
  for (int distance = 16; distance > 0; distance /= 2)
    product += __shfl_down_sync(~0U, product, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, product);
}

__global__ void largest(unsigned* best, const unsigned char* text) {
  atomicMax(best + blockIdx.x % 64 * 64, text[thread_number()]);
}

__global__ void spread_charge(float* cells, const unsigned* places) {
  atomicAdd(&cells[places[thread_number()]], 0.0F);
}

template <int Width>
__global__ void sum_rows_of_a_tile(float* out) {
  __shared__ float tile[128][Width];
  for (int i = 0; i < 32; ++i) tile[threadIdx.x][i] = i + threadIdx.x;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 32; ++i) sum += tile[127 - threadIdx.x][(i + blockIdx.x) % 32];
  out[thread_number()] = sum;
}

__global__ void scan_in_blocks(int* values) {
  __shared__ int sums[1024];
  const int own = threadIdx.x;
  sums[own] = values[2 * blockIdx.x * 512 + own];
  sums[own + 512] = values[2 * blockIdx.x * 512 + own + 512];
  for (int span = 1; span < 1024; span *= 2) {
    __syncthreads();
    if (const int i = 2 * span * (own + 1) - 1; i < 1024) sums[i] += sums[i - span];
  }
  for (int span = 256; span > 0; span /= 2) {
    __syncthreads();
    if (const int i = 2 * span * (own + 1) - 1 + span; i < 1024) sums[i] += sums[i - span];
  }
  __syncthreads();
  values[2 * blockIdx.x * 512 + own] = sums[own];
  values[2 * blockIdx.x * 512 + own + 512] = sums[own + 512];
}

__global__ void collatz(int* out) {
  int steps = 0;
  for (unsigned long long n = thread_number() + 1; n != 1; ++steps)
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  out[thread_number()] = steps;
}

__global__ void four_ways(float* out, int group) {
  float x = threadIdx.x;
  for (int i = 0; i < 64; ++i) {
    switch (threadIdx.x / group % 4) {
      case 0:
        x = __expf(-x) * 3 + 1;
        break;
      case 1:
        x = sqrtf(x * x + i);
        break;
      case 2:
        x = logf(x + 2);
        break;
      default:
        x = x / (i + 2.0F) + 5;
    }
  }
  out[thread_number()] = x;
}

template <class T>
__global__ void mandelbrot(int* out, int side) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  const T real = T(3) * x / side - 2, imaginary = T(3) * y / side - T(1.5);
  T a = 0, b = 0;
  int steps = 0;
  for (; steps < 256 && a * a + b * b < 4; ++steps) {
    const T next = a * a - b * b + real;
    b = 2 * a * b + imaginary;
    a = next;
  }
  out[y * side + x] = steps;
}

__global__ void scaled_sum(double* y, const double* x, double factor) {
  y[thread_number()] += factor * x[thread_number()];
}

__global__ void integrate(double* out, int slices) {
  double sum = 0;
  for (int i = thread_number(); i < slices; i += gridDim.x * blockDim.x) {
    const double x = (i + 0.5) / slices;
    sum += 4 / (1 + x * x);
  }
  out[thread_number()] = sum;
}

__global__ void option_prices(float* out, const float* in) {
  const float price = 50 + in[thread_number()] + threadIdx.x % 16, years = 1 + threadIdx.x % 3;
  const float d = (logf(price / 55) + 0.065F * years) / (0.3F * sqrtf(years));
  out[thread_number()] =
      price * normcdff(d) - 55 * expf(-0.02F * years) * normcdff(d - 0.3F * sqrtf(years));
}

__global__ void smooth_line(float* out, const float* in) {
  __shared__ float line[256 + 16];
  line[threadIdx.x] = in[thread_number()];
  if (threadIdx.x < 16) line[256 + threadIdx.x] = in[thread_number() + 256];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i <= 16; ++i) sum += line[threadIdx.x + i];
  out[thread_number()] = sum;
}

template <class T>
__global__ void seven_points(T* out, const T* in, int side) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y,
            z = blockIdx.z * 2 + threadIdx.z;
  if (min(x, min(y, z)) == 0 || max(x, max(y, z)) == side - 1) return;
  const int i = (z * side + y) * side + x;
  out[i] = in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - side * side] +
           in[i + side * side] - 6 * in[i];
}

__constant__ float weights[25];

__global__ void filter(float* out, const float* in, int side) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < 25; ++i)
    sum += weights[i] *
           in[min(max(y + i / 5 - 2, 0), side - 1) * side + min(max(x + i % 5 - 2, 0), side - 1)];
  out[y * side + x] = sum;
}

template <class T>
__global__ void pull_by_tiles(T* out, const T* places, int count) {
  __shared__ T tile[3][128];
  const T x = places[thread_number()], y = places[count + thread_number()],
          z = places[2 * count + thread_number()];
  T force[3] = {};
  for (int start = 0; start < count; start += 128) {
    for (int axis = 0; axis < 3; ++axis)
      tile[axis][threadIdx.x] = places[axis * count + start + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < 128; ++i) {
      const T a = tile[0][i] - x, b = tile[1][i] - y, c = tile[2][i] - z;
      const T square = a * a + b * b + c * c + T(0.01);
      const T pull = 1 / (square * sqrt(square));
      force[0] += a * pull, force[1] += b * pull, force[2] += c * pull;
    }
    __syncthreads();
  }
  for (int axis = 0; axis < 3; ++axis) out[axis * count + thread_number()] = force[axis];
}

__global__ void product_in_registers(float* c, const float* a, const float* b, int n) {
  __shared__ float of_a[64][16], of_b[16][64];
  float sums[4][4] = {};
  const int x = threadIdx.x, y = threadIdx.y;
  for (int start = 0; start < n; start += 16) {
    for (int i = 0; i < 4; ++i) {
      of_a[y + 16 * i][x] = a[(blockIdx.y * 64 + y + 16 * i) * n + start + x];
      of_b[y][x + 16 * i] = b[(start + y) * n + blockIdx.x * 64 + x + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < 16; ++i)
        sums[i / 4][i % 4] += of_a[y + i / 4 * 16][k] * of_b[k][x + i % 4 * 16];
    }
    __syncthreads();
  }
  for (int i = 0; i < 16; ++i)
    c[(blockIdx.y * 64 + y + i / 4 * 16) * n + blockIdx.x * 64 + x + i % 4 * 16] =
        sums[i / 4][i % 4];
}

void time_layouts(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("every_third",
       [&] { every_third<<<kCount / 6 / 256, 256>>>(out.as<double>(), in.as<double>()); });
  time("shifted", {0, 5}, [&](int offset) { shifted<<<kCount / 256 - 1, 256>>>(out, offset); });
  time("row_sums", [&] { row_sums<<<kCount / 512 / 128, 128>>>(out, in, 512); });
  time("column_sums", [&] { column_sums<<<kCount / 512 / 128, 128>>>(out, in, 512); });
  time("move_particles", [&] { move_particles<<<8192, 256>>>(out.as<Particle>(), 0.1F); });
  time("total_mass", [&] { total_mass<<<8192, 256>>>(out, in.as<Particle>()); });
  time("to_grey", [&] { to_grey<<<kCount / 512, 512>>>(out.as<unsigned char>(), in.as<Pixel>()); });
  time("scaled_sum",
       [&] { scaled_sum<<<kCount / 2 / 256, 256>>>(out.as<double>(), in.as<double>(), 3); });
  time("smooth_line", [&] { smooth_line<<<kCount / 256 - 1, 256>>>(out, in); });
  time("seven_points",
       [&] { seven_points<float><<<dim3(8, 64, 128), dim3(32, 4, 2)>>>(out, in, 256); });
  time("seven_points_double", [&] {
    seven_points<<<dim3(6, 48, 96), dim3(32, 4, 2)>>>(out.as<double>(), in.as<double>(), 192);
  });
  time("filter", [&] { filter<<<dim3(96, 384), dim3(32, 8)>>>(out, in, 3072); });
}

void time_indices(const Timer& time, const Array<float>& out, const Array<float>& in) {
  constexpr int kSome = 3 << 21;
  const Array<unsigned> indices(kSome);
  make_indices<<<kSome / 256, 256>>>(indices, kCount, 8);
  time("take_runs", [&] { take<<<kSome / 256, 256>>>(out, in, indices); });
  make_indices<<<kSome / 256, 256>>>(indices, kCount, 1);
  time("take_anywhere", [&] { take<<<kSome / 256, 256>>>(out, in, indices); });
  make_indices<<<kSome / 256, 256>>>(indices, 1 << 19, 1);
  time("sparse_product",
       [&] { sparse_product<<<kSome / 12 / 256, 256>>>(out, in, indices, in + kSome); });
  time("follow_links", [&] { follow_links<<<64, 64>>>(out.as<unsigned>(), indices, 500); });
  time("spread_charge", [&] { spread_charge<<<kSome / 256, 256>>>(out, indices); });
}

void time_atomics(const Timer& time, const Array<float>& out, const Array<float>& in) {
  const Array<unsigned char> text(kCount);
  const Array<unsigned> bins(4096);
  make_letters<<<kCount / 256, 256>>>(text);
  time("histogram", [&] { histogram<<<kCount / 4 / 256, 256>>>(bins, text); });
  time("private_histogram", [&] { private_histogram<<<512, 256>>>(bins, text, kCount); });
  time("dot_by_warps", [&] { dot_by_warps<<<kCount / 4 / 256, 256>>>(out, in, in + kCount / 2); });
  time("largest", [&] { largest<<<kCount / 256, 256>>>(bins, text); });
}

void time_arithmetic(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("tile_rows", [&] { sum_rows_of_a_tile<32><<<16384, 128>>>(out); });
  time("tile_rows_padded", [&] { sum_rows_of_a_tile<33><<<16384, 128>>>(out); });
  time("scan_in_blocks", [&] { scan_in_blocks<<<8192, 512>>>(out.as<int>()); });
  time("collatz", [&] { collatz<<<4096, 256>>>(out.as<int>()); });
  time("four_ways", {1, 32}, [&](int group) { four_ways<<<4096, 256>>>(out, group); });
  time("mandelbrot",
       [&] { mandelbrot<float><<<dim3(128, 128), dim3(16, 16)>>>(out.as<int>(), 2048); });
  time("mandelbrot_double",
       [&] { mandelbrot<double><<<dim3(96, 96), dim3(16, 16)>>>(out.as<int>(), 1536); });
  time("integrate", [&] { integrate<<<1024, 256>>>(out.as<double>(), 1 << 26); });
  time("option_prices", [&] { option_prices<<<kCount / 256, 256>>>(out, in); });
  time("pull_by_tiles", [&] { pull_by_tiles<float><<<128, 128>>>(out, in, 16384); });
  time("pull_by_tiles_double",
       [&] { pull_by_tiles<<<64, 128>>>(out.as<double>(), in.as<double>(), 8192); });
  time("product_in_registers", [&] {
    product_in_registers<<<dim3(24, 24), dim3(16, 16)>>>(out, in, in + (1 << 22), 1536);
  });
}

int main(int argc, char** argv) {
  const Timer time(argc, argv);
  const Array<float> out(kCount), in(kCount);
  time_layouts(time, out, in);
  time_indices(time, out, in);
  time_atomics(time, out, in);
  time_arithmetic(time, out, in);
}
