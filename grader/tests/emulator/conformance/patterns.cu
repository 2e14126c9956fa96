// Textbook parallel patterns: reduction, scan, histogram, sort, merge, sparse matrices and graphs.
#include <algorithm>

#include "common.cuh"

template <int kVersion>
__global__ void reduce(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  const unsigned t = threadIdx.x;
  partial[t] = global_index() < n ? in[global_index()] : 0;
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    const unsigned half = blockDim.x / (2 * step);
    if (kVersion == 0 && t % (2 * step) == 0) partial[t] += partial[t + step];
    if (kVersion == 1 && t < half) partial[2 * step * t] += partial[2 * step * t + step];
    if (kVersion == 2 && t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void reduce_in_place(int* data) {
  int* mine = data + blockIdx.x * blockDim.x;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) mine[threadIdx.x] += mine[threadIdx.x + half];
    __syncthreads();
  }
}

__global__ void reduce_with_last_warp(const int* in, int* total) {
  __shared__ int partial[64];
  const int t = threadIdx.x;
  partial[t] = in[global_index()];
  __syncthreads();
  if (t >= 32) return;
  int sum = partial[t];
  for (int half = 32; half > 0; half /= 2) {
    sum += partial[t + half];
    __syncwarp();
    partial[t] = sum;
    __syncwarp();
  }
  if (t == 0) atomicAdd(total, sum);
}

__device__ unsigned blocks_done = 0;

__global__ void reduce_in_last_block(const float* in, volatile float* partial, float* total) {
  __shared__ bool is_last;
  float sum = in[global_index()];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  sum = 0;
  for (int i = threadIdx.x; i < gridDim.x; i += 32) sum += partial[i];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x == 0) *total = sum;
}

__global__ void scan_by_doubling(const float* in, float* out) {
  __shared__ float buffers[2][256];
  int now = 0;
  buffers[now][threadIdx.x] = in[global_index()];
  for (int step = 1; step < 256; step *= 2, now ^= 1) {
    __syncthreads();
    const float before = threadIdx.x >= step ? buffers[now][threadIdx.x - step] : 0;
    buffers[now ^ 1][threadIdx.x] = buffers[now][threadIdx.x] + before;
  }
  out[global_index()] = buffers[now][threadIdx.x];
}

// Each block waits for the running total of the one that started before it.
__global__ void scan_in_one_pass(int* data, int* tickets, int* flags, int* totals) {
  __shared__ int tree[128], block, before;
  const int t = threadIdx.x;
  if (t == 0) block = atomicAdd(tickets, 1);
  __syncthreads();
  tree[t] = data[block * 128 + t];
  for (int step = 1; step < 128; step *= 2) {
    __syncthreads();
    if ((t + 1) % (2 * step) == 0) tree[t] += tree[t - step];
  }
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if ((t + 1) % (2 * step) == 0 && t + step < 128) tree[t + step] += tree[t];
  }
  __syncthreads();
  if (t == 0) {
    while (block > 0 && atomicAdd(&flags[block], 0) == 0) continue;
    before = totals[block];
    totals[block + 1] = before + tree[127];
    __threadfence();
    atomicAdd(&flags[block + 1], 1);
  }
  __syncthreads();
  data[block * 128 + t] = before + tree[t];
}

__global__ void histogram(const unsigned char* text, int n, unsigned* bins) {
  __shared__ unsigned mine[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) mine[i] = 0;
  __syncthreads();
  for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&mine[text[i]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x) atomicAdd(&bins[i], mine[i]);
}

__global__ void bitonic_step(int* keys, int distance, int run) {
  const int i = global_index(), other = i ^ distance;
  if (other < i || (keys[i] > keys[other]) != ((i & run) == 0)) return;
  const int moved = keys[i];
  keys[i] = keys[other];
  keys[other] = moved;
}

__global__ void merge(const int* a, const int* b, int* out, int n) {
  const int rank = global_index();
  int low = max(0, rank - n), high = min(rank, n);
  while (low < high) {
    const int middle = (low + high) / 2;
    if (a[middle] <= b[rank - middle - 1]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[rank] = low < n && (rank - low >= n || a[low] <= b[rank - low]) ? a[low] : b[rank - low];
}

__global__ void keep_even(const int* in, int* out, int* count) {
  const int value = in[global_index()], lane = threadIdx.x % 32;
  if (value % 2 != 0) return;
  const unsigned peers = __activemask();
  const int leader = __ffs(peers) - 1;
  int start = 0;
  if (lane == leader) start = atomicAdd(count, __popc(peers));
  out[__shfl_sync(peers, start, leader) + __popc(peers & ((1u << lane) - 1))] = value;
}

__global__ void sparse_product(const int* starts, const int* columns, const float* x, float* y) {
  float sum = 0;
  for (int i = starts[global_index()]; i < starts[global_index() + 1]; ++i) {
    sum += (i % 7) * __ldg(&x[columns[i]]);
  }
  y[global_index()] = sum;
}

__global__ void visit(const int* starts, const int* edges, const int* frontier, int size, int* next,
                      int* next_size, int* levels, int level) {
  if (global_index() >= size) return;
  const int vertex = frontier[global_index()];
  for (int i = starts[vertex]; i < starts[vertex + 1]; ++i) {
    if (atomicCAS(&levels[edges[i]], -1, level) == -1) next[atomicAdd(next_size, 1)] = edges[i];
  }
}

// Many threads store the same value to one place, which is harmless.
__global__ void sieve(bool* composite, int n, bool* any) {
  const int factor = global_index() + 2;
  for (int multiple = factor * factor; multiple < n; multiple += factor) {
    composite[multiple] = true;
    *any = true;
  }
}

void sums() {
  Array<float> in(random_values<float>(5120, -1, 1)), partial(160, 0), total(1), scanned(5120);
  for (auto* kernel : {reduce<0>, reduce<1>, reduce<2>}) {
    kernel<<<blocks_for(5000, 128), 128, 128 * sizeof(float)>>>(in, partial, 5000);
    show("tree sum", partial);
  }
  for (int round = 0; round < 2; ++round) reduce_in_last_block<<<160, 32>>>(in, partial, total);
  show("last block", total);
  scan_by_doubling<<<20, 256>>>(in, scanned);
  show("scan by doubling", scanned);

  Array<int> data(random_values<int>(5120, -50, 99)), sum(1, 0);
  reduce_with_last_warp<<<80, 64>>>(data, sum);
  show("last warp", sum);
  reduce_in_place<<<5, 1024>>>(data);
  show("in place", data);
  Array<int> tickets(1, 0), flags(41, 0), totals(41, 0);
  scan_in_one_pass<<<40, 128>>>(data, tickets, flags, totals);
  show("scan in one pass", data);
}

void orders() {
  Array<int> a(random_values<int>(1024, -999, 999)), b(random_values<int>(1024, 0, 500));
  for (int run = 2; run <= 1024; run *= 2) {
    for (int distance = run / 2; distance > 0; distance /= 2) {
      for (int* keys : {a.data(), b.data()}) bitonic_step<<<8, 128>>>(keys, distance, run);
    }
  }
  Array<int> merged(2048), even(2048, 0), count(1, 0);
  merge<<<8, 256>>>(a, b, merged, 1024);
  show("sort and merge", merged);
  keep_even<<<8, 256>>>(merged, even, count);
  std::vector<int> kept = even.download();
  std::sort(kept.begin(), kept.end());
  show("compaction", kept);
}

void graphs() {
  std::vector<int> offsets = random_values<int>(513, 1, 6);
  offsets[0] = 0;
  for (int i = 1; i <= 512; ++i) offsets[i] += offsets[i - 1];
  Array<int> starts(offsets), edges(random_values<int>(offsets.back(), 0, 512));
  Array<float> x(random_values<float>(512, -1, 1)), y(512);
  sparse_product<<<4, 128>>>(starts, edges, x, y);
  show("sparse product", y);

  Array<int> levels(512, -1), first(512, 0), second(512), next_size(1);
  CHECK(cudaMemset(levels, 0, sizeof(int)));
  int *frontier = first, *next = second;
  for (int size = 1, level = 1; size > 0; ++level, std::swap(frontier, next)) {
    CHECK(cudaMemset(next_size, 0, sizeof(int)));
    visit<<<blocks_for(size, 64), 64>>>(starts, edges, frontier, size, next, next_size, levels,
                                        level);
    size = next_size.download()[0];
  }
  show("breadth-first levels", levels);
}

int main() {
  sums();
  orders();
  graphs();
  Array<unsigned char> text(random_values<unsigned char>(20000, 32, 127));
  Array<unsigned> bins(256, 0);
  histogram<<<6, 96>>>(text, 20000, bins);
  show("histogram", bins);
  Array<char> composite(10000, 0), any(1, 0);
  sieve<<<4, 25>>>((bool*)composite.data(), 10000, (bool*)any.data());
  show("sieve", composite);
}
