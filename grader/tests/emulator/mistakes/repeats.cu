// Launches that are repeated, with one thing changed now and then.
// cases: right stale_pointer unset_again warp_tail
#include <string>

#include "../conformance/common.cuh"

constexpr int kCount = 1 << 16;

__constant__ int factor = 1;

__global__ void scale(int* out, const int* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * factor + 1;  // finds unset_again: uninitialized
}

__global__ void add_up(int* total, const int* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (in[i] >= 0 && i % 1024 == 0) atomicAdd(total, in[i]);  // finds stale_pointer: use-after-free
}

__global__ void end_in_one_warp(int* out) {
  __shared__ volatile int partial[64];
  const int t = threadIdx.x;
  partial[t] = partial[t + 32] = 1;
  __syncthreads();
  partial[t] = partial[t] + partial[t + 16];  // finds warp_tail: race
  partial[t] = partial[t] + partial[t + 8];
  partial[t] = partial[t] + partial[t + 4];
  partial[t] = partial[t] + partial[t + 2];
  partial[t] = partial[t] + partial[t + 1];
  if (t == 0) *out = partial[0];
}

int main(int, char** argv) {
  const std::string which = argv[1];
  const Array<int> out(kCount, 0);
  if (which == "warp_tail") end_in_one_warp<<<1, 32>>>(out);
  // Neither stream may be given an address that the other still uses.
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
  for (int trip = 0; trip < 8; ++trip) {
    int* scratch;
    CHECK(cudaMallocAsync(&scratch, kCount * sizeof(int), streams[trip % 2]));
    scale<<<kCount / 256, 256, 0, streams[trip % 2]>>>(scratch, out);
    CHECK(cudaFreeAsync(scratch, streams[trip % 2]));
  }
  int* first_total = nullptr;
  int last = 0, times = 1;
  for (int trip = 0; trip < 40; ++trip) {
    int *in, *total;
    CHECK(cudaMalloc(&in, kCount * sizeof(int)));
    CHECK(cudaMalloc(&total, sizeof(int)));
    if (trip == 0) first_total = total;
    if (trip == 10) last = 5;
    if (trip == 20) CHECK(cudaMemcpyToSymbol(factor, &(times = 3), sizeof times));
    if (trip != 39 || which != "unset_again") CHECK(cudaMemset(in, 0, kCount * sizeof(int)));
    CHECK(cudaMemcpy(in + kCount - 1, &last, sizeof last, cudaMemcpyHostToDevice));
    if (trip >= 30) CHECK(cudaMemset(out, trip, kCount * sizeof(int) * (trip % 2)));
    scale<<<kCount / 256, 256>>>(out, in);
    std::vector<int> scaled(kCount, 1);
    scaled.back() += last * times;
    if (out.download() != scaled) return 1;
    CHECK(cudaMemset(total, 0, sizeof(int)));
    for (int i = 0; i < 3; ++i)
      add_up<<<kCount / 256, 256>>>(which == "stale_pointer" && trip == 39 ? first_total : total,
                                    out);
    int sum = 0;
    CHECK(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost));
    if (sum != 3 * kCount / 1024) return 1;
    CHECK(cudaFree(in));
    CHECK(cudaFree(total));
  }
}
