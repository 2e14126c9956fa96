// Textbook kernels over arrays, images, volumes and matrices.
#include "common.cuh"

__global__ void saxpy(size_t n, float a, const float* __restrict__ x, float* __restrict__ y) {
  for (size_t i = global_index(); i < n; i += size_t(gridDim.x) * blockDim.x) y[i] += a * x[i];
}

__global__ void to_grey(const uchar3* colour, unsigned char* grey, int width, int height) {
  const int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const uchar3 pixel = colour[y * width + x];
  grey[y * width + x] = 0.21f * pixel.x + 0.72f * pixel.y + 0.07f * pixel.z;
}

__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height) {
  const int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int total = 0, pixels = 0;
  for (int row = max(y - 2, 0); row <= min(y + 2, height - 1); ++row) {
    for (int column = max(x - 2, 0); column <= min(x + 2, width - 1); ++column, ++pixels) {
      total += in[row * width + column];
    }
  }
  out[y * width + x] = total / pixels;
}

template <class T, int kTile>
__global__ void multiply(const T* a, const T* b, T* c, int rows, int inner, int columns) {
  __shared__ T left[kTile][kTile], right[kTile][kTile];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * kTile + ty, column = blockIdx.x * kTile + tx;
  T sum = 0;
  for (int start = 0; start < inner; start += kTile) {
    left[ty][tx] = row < rows && start + tx < inner ? a[row * inner + start + tx] : 0;
    right[ty][tx] = column < columns && start + ty < inner ? b[(start + ty) * columns + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

__constant__ float filter[3][3];

__global__ void convolve(const float* in, float* out, int width, int height) {
  __shared__ float tile[16][16];
  const int x = blockIdx.x * 14 + threadIdx.x - 1, y = blockIdx.y * 14 + threadIdx.y - 1;
  const bool inside = x >= 0 && x < width && y >= 0 && y < height;
  tile[threadIdx.y][threadIdx.x] = inside ? in[y * width + x] : 0;
  __syncthreads();
  if (!inside || threadIdx.x - 1 >= 14 || threadIdx.y - 1 >= 14) return;
  float sum = 0;
  for (int i = 0; i < 9; ++i) {
    sum += filter[i / 3][i % 3] * tile[threadIdx.y + i / 3 - 1][threadIdx.x + i % 3 - 1];
  }
  out[y * width + x] = sum;
}

__global__ void diffuse(const double* in, double* out, int n) {
  const int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z, at = (z * n + y) * n + x;
  if (min(x, min(y, z)) < 1 || max(x, max(y, z)) >= n - 1) return;
  out[at] = in[at] + 0.1 * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] +
                            in[at + n * n] - 6 * in[at]);
}

__global__ void transpose(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32][33];
  for (int j = threadIdx.y; j < 32; j += blockDim.y) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + j;
    if (x < columns && y < rows) tile[j][threadIdx.x] = in[y * columns + x];
  }
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += blockDim.y) {
    const int x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + j;
    if (x < rows && y < columns) out[y * rows + x] = tile[threadIdx.x][j];
  }
}

struct Complex {
  float re, im;
  __device__ Complex operator*(Complex z) const {
    return {re * z.re - im * z.im, im * z.re + re * z.im};
  }
  __device__ Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
};

// Chaotic, so one product rounded differently changes the picture.
__global__ void julia(int* steps) {
  Complex z{1.5f * (32.0f - threadIdx.x) / 32, 1.5f * (32.0f - blockIdx.x) / 32};
  int step = 0;
  for (; step < 200 && z.re * z.re + z.im * z.im < 1000; ++step) z = z * z + Complex{-0.8f, 0.156f};
  steps[global_index()] = step;
}

__global__ void mandelbrot(int* steps) {
  const double cx = -2 + threadIdx.x * (3.0 / 64), cy = -1.2 + blockIdx.x * (2.4 / 64);
  double x = 0, y = 0;
  int step = 0;
  while (x * x + y * y <= 4 && step < 256) {
    const double next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    ++step;
  }
  steps[global_index()] = step;
}

__global__ void attract(const float4* bodies, float* pull, int n) {
  extern __shared__ float4 near[];
  const float4 me = bodies[global_index()];
  float3 force{};
  for (int start = 0; start < n; start += blockDim.x) {
    near[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 4
    for (int j = 0; j < blockDim.x; ++j) {
      const float3 d{near[j].x - me.x, near[j].y - me.y, near[j].z - me.z};
      const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
      const float scale = near[j].w * inverse * inverse * inverse;
      force = {force.x + d.x * scale, force.y + d.y * scale, force.z + d.z * scale};
    }
    __syncthreads();
  }
  pull[global_index()] = norm3df(force.x, force.y, force.z);
}

__global__ void softmax_squared(float* rows, int width) {
  float* row = rows + blockIdx.x * width;
  float largest = -INFINITY, total = 0;
  for (int i = threadIdx.x; i < width; i += 32) largest = fmaxf(largest, row[i]);
  for (int d = 16; d > 0; d /= 2) largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, d));
  for (int i = threadIdx.x; i < width; i += 32) total += row[i] = expf(row[i] - largest);
  for (int d = 16; d > 0; d /= 2) total += __shfl_xor_sync(~0u, total, d);
  for (int i = threadIdx.x; i < width; i += 32) row[i] = powf(row[i] / total, 2);
}

__global__ void live(const bool* now, bool* next, int n) {
  const int x = threadIdx.x, y = blockIdx.x;
  int around = -now[y * n + x];
  for (int i = 0; i < 9; ++i) around += now[(y + i / 3 + n - 1) % n * n + (x + i % 3 + n - 1) % n];
  next[y * n + x] = around == 3 || (around == 2 && now[y * n + x]);
}

template <class T>
void show_product(const char* name) {
  Array<T> a(random_values<T>(37 * 50, -9, 9)), b(random_values<T>(50 * 21, -9, 9)), c(37 * 21);
  multiply<T, 16><<<dim3(2, 3), dim3(16, 16)>>>(a, b, c, 37, 50, 21);
  show(name, c);
}

void images() {
  const int width = 75, height = 41;
  const dim3 grid(5, 6), block(16, 7);
  Array<unsigned char> colour(random_values<unsigned char>(3 * width * height, 0, 256));
  Array<unsigned char> grey(width * height), soft(width * height);
  to_grey<<<grid, block>>>((uchar3*)colour.data(), grey, width, height);
  blur<<<grid, block>>>(grey, soft, width, height);
  show("grey", grey);
  show("blur", soft);

  Array<float> in(random_values<float>(width * height, -1, 1)), out(width * height);
  CHECK(cudaMemcpyToSymbol(filter, random_values<float>(9, -1, 1).data(), sizeof filter));
  convolve<<<dim3(6, 3), dim3(16, 16)>>>(in, out, width, height);
  show("convolution", out);
  transpose<<<dim3(3, 2), dim3(32, 8)>>>(in, out, height, width);
  show("transpose", out);
  softmax_squared<<<height, 32>>>(in, width);
  show_roughly("softmax", in);

  Array<int> steps(64 * 64);
  julia<<<64, 64>>>(steps);
  show("julia", steps);
  mandelbrot<<<64, 64>>>(steps);
  show("mandelbrot", steps);
}

int main() {
  Array<float> x(random_values<float>(10007, -1, 1)), y(random_values<float>(10007, -1, 1));
  saxpy<<<7, 100>>>(10007, 1.7f, x, y);
  show("saxpy", y);
  show_product<float>("float product");
  show_product<double>("double product");
  show_product<short>("short product");
  images();

  Array<double> heat(random_values<double>(18 * 18 * 18, 0, 100)), later(18 * 18 * 18, 0);
  for (int step = 0; step < 3; ++step) {
    diffuse<<<dim3(3, 5, 6), dim3(8, 4, 3)>>>(heat, later, 18);
    diffuse<<<dim3(3, 5, 6), dim3(8, 4, 3)>>>(later, heat, 18);
  }
  show("heat", heat);

  Array<float> bodies(random_values<float>(4 * 256, 0, 1)), pull(256);
  attract<<<4, 64, 64 * sizeof(float4)>>>((float4*)bodies.data(), pull, 256);
  show_roughly("n-body", pull);

  Array<char> cells(random_values<char>(40 * 40, 0, 2)), next(40 * 40);
  for (int step = 0; step < 5; ++step) {
    live<<<40, 40>>>((bool*)cells.data(), (bool*)next.data(), 40);
    live<<<40, 40>>>((bool*)next.data(), (bool*)cells.data(), 40);
  }
  show("life", cells);
}
