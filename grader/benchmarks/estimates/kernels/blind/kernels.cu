// Kernels that were written once the model was finished, and only then timed.
#include "../timing.cuh"

constexpr int kCount = 1 << 24;

struct Record {
  int key;
  float weight;
  double totals[3];
};

struct Point {
  float x, y, z;
};

__global__ void keep_every(float* out, const float* in, int step) {
  out[thread_number()] = in[step * thread_number()] + 1;
}

__global__ void interleave(float* out, const float* in, int count) {
  out[2 * thread_number()] = in[thread_number()];
  out[2 * thread_number() + 1] = in[count + thread_number()];
}

__global__ void reverse(short* out, const short* in, int count) {
  out[count - 1 - thread_number()] = in[thread_number()];
}

__global__ void matrix_times_vector(float* out, const float* matrix, const float* vector,
                                    int width) {
  const int row = thread_number() / 32;
  float sum = 0;
  for (int x = threadIdx.x % 32; x < width; x += 32) sum += matrix[row * width + x] * vector[x];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) out[row] = sum;
}

__global__ void number_randomly(unsigned* numbers, unsigned range) {
  numbers[thread_number()] = scrambled(7 * thread_number()) % range;
}

__global__ void look_up_rows(float4* out, const float4* table, const unsigned* rows) {
  out[thread_number()] = table[rows[thread_number() / 16] * 16 + threadIdx.x % 16];
}

__global__ void translate(float* out, const float* table, const unsigned* codes) {
  out[thread_number()] = table[codes[thread_number()]];
}

__global__ void put(float* out, const unsigned* places) { out[places[thread_number()]] = 0; }

__global__ void count_up(unsigned* sorted) { sorted[thread_number()] = thread_number(); }

__global__ void search(unsigned* out, const unsigned* sorted, const unsigned* wanted,
                       unsigned count) {
  unsigned low = 0;
  for (unsigned high = count; high - low > 1;) {
    const unsigned middle = (low + high) / 2;
    (sorted[middle] <= wanted[thread_number()] ? low : high) = middle;
  }
  out[thread_number()] = low;
}

__global__ void lengths(float* out, const Point* points) {
  const Point point = points[thread_number()];
  out[thread_number()] = sqrtf(point.x * point.x + point.y * point.y + point.z * point.z + 1);
}

__global__ void copy_records(Record* out, const Record* in) {
  out[thread_number()] = in[thread_number()];
}

__global__ void weigh(Record* records) {
  records[thread_number()].totals[1] += records[thread_number()].weight;
}

__global__ void tally(unsigned* bins, const unsigned* values) {
  atomicAdd(bins + values[thread_number()], 1);
}

__global__ void tally_in_shared(unsigned* bins, const unsigned* values) {
  __shared__ unsigned own[64];
  if (threadIdx.x < 64) own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(own + values[thread_number()] % 64, 1);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

__global__ void keep_odd(unsigned* out, unsigned* count, const unsigned* values) {
  if (values[thread_number()] % 2 == 1) out[atomicAdd(count, 1)] = values[thread_number()];
}

__global__ void add_rows_up(double* totals, const double* matrix) {
  atomicAdd(totals + threadIdx.x, matrix[thread_number()]);
}

template <class T>
__global__ void shuffle_in_shared(T* out, int step) {
  __shared__ T values[1024];
  for (int i = threadIdx.x; i < 1024; i += 256) values[i] = i;
  __syncthreads();
  T sum = 0;
  for (int i = 0; i < 48; ++i) sum += values[(step * threadIdx.x + i) & 1023];
  out[thread_number()] = sum;
}

__global__ void sort_in_blocks(unsigned* out, const unsigned* in) {
  __shared__ unsigned keys[256];
  const unsigned own = threadIdx.x;
  keys[own] = in[thread_number()];
  __syncthreads();
  for (unsigned size = 2; size <= 256; size *= 2) {
    for (unsigned apart = size / 2; apart > 0; apart /= 2) {
      const unsigned other = own ^ apart;
      if (other > own && (keys[own] > keys[other]) == ((own & size) == 0)) {
        const unsigned key = keys[own];
        keys[own] = keys[other];
        keys[other] = key;
      }
      __syncthreads();
    }
  }
  out[thread_number()] = keys[own];
}

__global__ void is_prime(unsigned* out) {
  const unsigned number = 2 * thread_number() + 3;
  unsigned divisor = 3;
  while (divisor * divisor <= number && number % divisor != 0) divisor += 2;
  out[thread_number()] = divisor;
}

__global__ void uneven_trips(float* out, const unsigned* trips) {
  float x = threadIdx.x;
  for (unsigned i = trips[thread_number()] % 200; i > 0; --i) x = x * 0.5F + cosf(x);
  out[thread_number()] = x;
}

__global__ void throw_darts(unsigned* out) {
  unsigned state = scrambled(thread_number()), hits = 0;
  for (int i = 0; i < 500; ++i) {
    const float x = (state = 1664525 * state + 1013904223) * 0x1p-32F;
    const float y = (state = 1664525 * state + 1013904223) * 0x1p-32F;
    if (x * x + y * y < 1) ++hits;
  }
  out[thread_number()] = hits;
}

__global__ void newton(double* out) {
  const double wanted = thread_number() + 2.0;
  double root = wanted;
  for (int i = 0; i < 40; ++i) root -= (root * root * root - wanted) / (3 * root * root);
  out[thread_number()] = root;
}

__global__ void soften(float* values) {
  values[thread_number()] = 1.0 / (1.0 + exp(-0.5 * values[thread_number()]));
}

__global__ void double_product(double* c, const double* a, const double* b, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void life(unsigned char* next, const unsigned char* cells, int side) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  int around = 0;
  for (int i = 0; i < 9; ++i)
    around += cells[(y + side + i / 3 - 1) % side * side + (x + side + i % 3 - 1) % side];
  next[y * side + x] = around == 3 || (around == 4 && cells[y * side + x] != 0);
}

__global__ void heat_with_a_halo(float* out, const float* in, int side) {
  __shared__ float tile[18][18];
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  const int column = threadIdx.x, row = threadIdx.y;
  tile[row][column] = in[y * (side + 2) + x];
  __syncthreads();
  if (column % 17 == 0 || row % 17 == 0) return;
  out[y * (side + 2) + x] =
      tile[row - 1][column] + tile[row + 1][column] + tile[row][column - 1] + tile[row][column + 1];
}

__global__ void march_in_depth(float* out, const float* in, int side, int depth) {
  const int plane = side * side;
  int i = thread_number() + plane;
  float behind = in[i - plane], here = in[i];
  for (int z = 1; z < depth - 1; ++z, i += plane) {
    const float ahead = in[i + plane];
    out[i] = behind + ahead + in[i - 1] + in[i + 1] + in[i - side] + in[i + side] - 6 * here;
    behind = here, here = ahead;
  }
}

__global__ void pull_by_structs(Point* out, const Point* bodies, int count) {
  const Point own = bodies[thread_number()];
  Point force{};
  for (int i = 0; i < count; ++i) {
    const float x = bodies[i].x - own.x, y = bodies[i].y - own.y, z = bodies[i].z - own.z;
    const float pull = powf(x * x + y * y + z * z + 0.5F, -1.5F);
    force = {force.x + x * pull, force.y + y * pull, force.z + z * pull};
  }
  out[thread_number()] = force;
}

__global__ void potential(float* out, const float4* atoms, int count) {
  __shared__ float4 near[256];
  float sum = 0;
  for (int start = 0; start < count; start += 256) {
    near[threadIdx.x] = atoms[start + threadIdx.x];
    __syncthreads();
    for (const float4& atom : near) {
      const float x = atom.x - threadIdx.x, y = atom.y - blockIdx.x;
      sum += atom.w * rsqrtf(x * x + y * y + atom.z * atom.z + 1);
    }
    __syncthreads();
  }
  out[thread_number()] = sum;
}

void time_layouts(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("keep_every", {3, 6},
       [&](int step) { keep_every<<<kCount / step / 256, 256>>>(out, in, step); });
  time("interleave", [&] { interleave<<<kCount / 2 / 256, 256>>>(out, in, kCount / 2); });
  time("reverse",
       [&] { reverse<<<2 * kCount / 512, 512>>>(out.as<short>(), in.as<short>(), 2 * kCount); });
  time("matrix_times_vector",
       [&] { matrix_times_vector<<<512, 256>>>(out, in, out + 8192, 4096); });
  time("lengths", [&] { lengths<<<kCount / 3 / 256, 256>>>(out, in.as<Point>()); });
  time("copy_records",
       [&] { copy_records<<<kCount / 8 / 128, 128>>>(out.as<Record>(), in.as<Record>()); });
  time("weigh", [&] { weigh<<<kCount / 8 / 256, 256>>>(out.as<Record>()); });
  time("life", [&] {
    life<<<dim3(96, 384), dim3(32, 8)>>>(out.as<unsigned char>(), in.as<unsigned char>(), 3072);
  });
  time("heat_with_a_halo",
       [&] { heat_with_a_halo<<<dim3(240, 240), dim3(18, 18)>>>(out, in, 3840); });
  time("march_in_depth", [&] { march_in_depth<<<1024, 256>>>(out, in, 512, 64); });
  time("add_rows_up", [&] { add_rows_up<<<16384, 256>>>(out.as<double>(), in.as<double>()); });
}

void time_indices(const Timer& time, const Array<float>& out, const Array<float>& in) {
  constexpr int kBlocks = 16384;
  const Array<unsigned> numbers(256 * kBlocks), count(1);
  unsigned* results = out.as<unsigned>();
  number_randomly<<<kBlocks, 256>>>(numbers, kCount / 64);
  time("look_up_rows",
       [&] { look_up_rows<<<kBlocks, 256>>>(out.as<float4>(), in.as<float4>(), numbers); });
  time("translate", [&] { translate<<<kBlocks, 256>>>(out, in, numbers); });
  count_up<<<kCount / 64 / 256, 256>>>(results + kCount / 2);
  time("search",
       [&] { search<<<kBlocks / 4, 256>>>(results, results + kCount / 2, numbers, kCount / 64); });
  time("tally_in_shared", [&] { tally_in_shared<<<kBlocks / 4, 1024>>>(results, numbers); });
  time("keep_odd", [&] {
    check(cudaMemsetAsync(count, 0, sizeof(unsigned)));
    keep_odd<<<kBlocks, 256>>>(results, count, numbers);
  });
  time("sort_in_blocks", [&] { sort_in_blocks<<<kBlocks / 2, 256>>>(results, numbers); });
  time("uneven_trips", [&] { uneven_trips<<<2048, 256>>>(out, numbers); });
  number_randomly<<<kBlocks, 256>>>(numbers, kCount);
  time("put", [&] { put<<<kBlocks, 256>>>(out, numbers); });
  for (const int bins : {100, 3000}) {
    number_randomly<<<kBlocks, 256>>>(numbers, bins);
    time("tally_" + std::to_string(bins), [&] { tally<<<kBlocks, 256>>>(results, numbers); });
  }
}

void time_arithmetic(const Timer& time, const Array<float>& out, const Array<float>& in) {
  time("shared_floats_apart", {3, 4, 16},
       [&](int step) { shuffle_in_shared<float><<<8192, 256>>>(out, step); });
  time("shared_doubles_apart", {2},
       [&](int step) { shuffle_in_shared<<<8192, 256>>>(out.as<double>(), step); });
  time("is_prime", [&] { is_prime<<<4096, 256>>>(out.as<unsigned>()); });
  time("throw_darts", [&] { throw_darts<<<2048, 256>>>(out.as<unsigned>()); });
  time("newton", [&] { newton<<<8192, 256>>>(out.as<double>()); });
  check(cudaMemset(out, 0, kCount * sizeof(float)));
  time("soften", [&] { soften<<<kCount / 256, 256>>>(out); });
  time("double_product", [&] {
    double_product<<<dim3(24, 96), dim3(32, 8)>>>(out.as<double>(), in.as<double>(),
                                                  in.as<double>() + (1 << 20), 768);
  });
  time("pull_by_structs",
       [&] { pull_by_structs<<<32, 128>>>(out.as<Point>(), in.as<Point>(), 4096); });
  time("potential", [&] { potential<<<1024, 256>>>(out, in.as<float4>(), 2048); });
}

int main(int argc, char** argv) {
  const Timer time(argc, argv);
  const Array<float> out(kCount), in(kCount);
  time_layouts(time, out, in);
  time_indices(time, out, in);
  time_arithmetic(time, out, in);
}
