// Kernels that launch kernels.
// needs: -rdc=true
#include "common.cuh"

constexpr int kCount = 256;

// Halves the range until it is short, and notes how deep that was.
__global__ void split(int* depths, int count, int depth) {
  if (count <= 32) {
    depths[threadIdx.x] = depth;
  } else if (threadIdx.x < 2) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    split<<<1, 32, 0, stream>>>(depths + threadIdx.x * count / 2, count / 2, depth + 1);
    cudaStreamDestroy(stream);
  }
}

// The digits of the results tell in which order these ran.
__global__ void append_digit(int* values, int digit) {
  values[global_index()] = 10 * values[global_index()] + digit;
}

__global__ void append_from_heap(int* values, int* digit) {
  values[threadIdx.x] = 10 * values[threadIdx.x] + *digit;
}

__global__ void release(int* memory) { cudaFree(memory); }

__global__ void append_in_a_tail(int* values, int digit) {
  append_digit<<<2, kCount / 2, 0, cudaStreamTailLaunch>>>(values, digit);
}

// The tail launches are made first and run last.
__global__ void with_tails(int* values) {
  int* digit;
  if (cudaMalloc(&digit, sizeof(int)) != cudaSuccess) return;
  *digit = 7;
  append_from_heap<<<1, kCount, 0, cudaStreamTailLaunch>>>(values, digit);
  append_in_a_tail<<<1, 1, 0, cudaStreamTailLaunch>>>(values, 8);
  append_digit<<<1, kCount, 0, cudaStreamTailLaunch>>>(values, 9);
  release<<<1, 1, 0, cudaStreamTailLaunch>>>(digit);
  split<<<1, 32>>>(values, kCount, 0);
}

__global__ void across_streams(int* values) {
  cudaStream_t streams[2];
  cudaEvent_t done;
  for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  append_digit<<<4, kCount / 4, 0, streams[0]>>>(values, 1);
  append_digit<<<1, kCount, 0, streams[0]>>>(values, 2);
  cudaEventRecord(done, streams[0]);
  cudaStreamWaitEvent(streams[1], done, 0);
  append_digit<<<1, kCount, 0, streams[1]>>>(values, 3);
  cudaEventDestroy(done);
  for (const cudaStream_t stream : streams) cudaStreamDestroy(stream);
}

struct Row {
  int* values;
  char digit;
  double scale;
};

template <int Shift>
__global__ void reverse(Row row) {
  extern __shared__ int staged[];
  const int i = threadIdx.y * blockDim.x + threadIdx.x, count = blockDim.x * blockDim.y;
  staged[i] = row.values[i] * row.scale + row.digit + Shift;
  __syncthreads();
  row.values[i] = staged[count - 1 - i];
}

// Each block writes its row, and has a child of another shape read it.
__global__ void child_for_each_block(int* values) {
  int* row = values + blockIdx.x * blockDim.x;
  row[threadIdx.x] = global_index();
  __syncthreads();
  if (threadIdx.x != 0) return;
  reverse<5><<<1, dim3(8, blockIdx.x + 1), 64 * sizeof(int), cudaStreamFireAndForget>>>(
      {row, char(blockIdx.x), 1.5});
}

__global__ void count_down(int left) {
  printf("%d left\n", left);
  if (left > 0) count_down<<<1, 1>>>(left - 1);
}

int main() {
  const Array<int> values(kCount, 0);
  across_streams<<<1, 1>>>(values);
  show("across streams", values);
  with_tails<<<1, 1>>>(values);
  show("tails", values);
  child_for_each_block<<<4, kCount / 4>>>(values);
  append_digit<<<1, kCount>>>(values, 4);
  show("a child for each block", values);
  count_down<<<1, 1>>>(3);
  finish();
}
