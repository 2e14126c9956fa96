// cases: big_child child_overruns
#include <string>

#include "../conformance/common.cuh"

__global__ void fill(int* values) {
  values[threadIdx.x] = 1;  // finds child_overruns: out-of-bounds
}

__global__ void parent(int* values, int threads) {
  fill<<<1, threads>>>(values);  // finds big_child: invalid-launch
}

int main(int, char** argv) {
  const Array<int> values(64);
  parent<<<1, 1>>>(values, argv[1] == std::string("big_child") ? 2048 : 65);
  finish();
}
