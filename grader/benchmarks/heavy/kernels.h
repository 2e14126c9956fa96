// Kernels that do much work for each byte, in what CUDA and OpenCL have in common. The file that
// includes this defines the words in capitals. All take the same parameters.

// The product of two n × n matrices.
KERNEL naive_product(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  const int column = BLOCK_X * 16 + THREAD_X;
  const int row = BLOCK_Y * 16 + THREAD_Y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

KERNEL tiled_product(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  SHARED float left[16][16];
  SHARED float right[16][16];
  const int x = THREAD_X;
  const int y = THREAD_Y;
  const int column = BLOCK_X * 16 + x;
  const int row = BLOCK_Y * 16 + y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    BARRIER;
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    BARRIER;
  }
  out[row * n + column] = sum;
}

// The pull on each of n bodies. `a` has their positions, and `b` their masses.
KERNEL n_body(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  const int i = BLOCK_X * 256 + THREAD_X;
  float x = 0, y = 0, z = 0;
  for (int j = 0; j < n; ++j) {
    const float dx = a[3 * j] - a[3 * i];
    const float dy = a[3 * j + 1] - a[3 * i + 1];
    const float dz = a[3 * j + 2] - a[3 * i + 2];
    const float nearness = RSQRT(dx * dx + dy * dy + dz * dz + 0.01f);
    const float pull = b[j] * nearness * nearness * nearness;
    x += dx * pull;
    y += dy * pull;
    z += dz * pull;
  }
  out[i] = x * x + y * y + z * z;
}

KERNEL exponentials(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  const int i = BLOCK_X * 256 + THREAD_X;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    const float distance = a[i] - k * b[i];
    sum += EXP(-distance * distance / 512);
  }
  out[i] = sum;
}

// A 7 × 7 filter `b` over an n × n picture.
KERNEL filter(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  const int column = BLOCK_X * 16 + THREAD_X;
  const int row = BLOCK_Y * 16 + THREAD_Y;
  float sum = 0;
  for (int i = 0; i < 7; ++i) {
    for (int j = 0; j < 7; ++j) {
      const int y = row + i - 3;
      const int x = column + j - 3;
      if (y >= 0 && y < n && x >= 0 && x < n) sum += a[y * n + x] * b[i * 7 + j];
    }
  }
  out[row * n + column] = sum;
}

// Neighbouring threads leave the loop at different times.
KERNEL mandelbrot(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  const int column = BLOCK_X * 16 + THREAD_X;
  const int row = BLOCK_Y * 16 + THREAD_Y;
  const float real = 2.5f * column / n - 2;
  const float imaginary = 2.5f * row / n - 1.25f;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  out[row * n + column] = steps;
}
