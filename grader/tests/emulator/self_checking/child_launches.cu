// cases: right big_child child_overruns
#include "expect.cuh"

constexpr int kCount = 256;

// Halves the range until it is short, and counts how deep that was.
__global__ void split(int* depths, int count, int depth) {
  if (count <= 32) {
    depths[threadIdx.x] = depth;  // finds child_overruns: out-of-bounds
  } else if (threadIdx.x < 2) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    split<<<1, 32, 0, stream>>>(depths + threadIdx.x * count / 2, count / 2, depth + 1);
    cudaStreamDestroy(stream);
  }
}

__global__ void add_index(int* values, int* amount) {
  values[threadIdx.x] = 10 * values[threadIdx.x] + threadIdx.x + *amount;
}

__global__ void release(int* memory) { cudaFree(memory); }

// The tail launches are made first and run last.
__global__ void parent(int* values, int threads) {
  int* amount;
  if (cudaMalloc(&amount, sizeof(int)) != cudaSuccess) return;
  *amount = 1000;
  const cudaStream_t tail = cudaStreamTailLaunch;
  add_index<<<1, threads, 0, tail>>>(values, amount);  // finds big_child: invalid-launch
  release<<<1, 1, 0, tail>>>(amount);
  split<<<1, 32>>>(values, kCount, 0);
}

int main(int, char** argv) {
  const std::string which = argv[1];
  const Array<int> values(which == "child_overruns" ? kCount - 1 : kCount);
  parent<<<1, 1>>>(values, which == "big_child" ? 2048 : kCount - (which != "right"));
  expect("depths", values.download(), [](int i) { return 1030 + i; });
}
