// Runs one kernel of kernels.h, and prints the sum of its outputs:  kernels NAME
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>

#include "workloads.hpp"

#define KERNEL __global__ void
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define THREAD_X threadIdx.x
#define THREAD_Y threadIdx.y
#define BLOCK_X blockIdx.x
#define BLOCK_Y blockIdx.y
#define RSQRT rsqrtf
#define EXP expf
#include "kernels.h"

void check(cudaError_t status) {
  if (status != cudaSuccess) std::exit(1);
}

int main(int, char** argv) {
  const std::map<std::string_view, decltype(&filter)> kernels{{"naive_product", naive_product},
                                                              {"tiled_product", tiled_product},
                                                              {"n_body", n_body},
                                                              {"exponentials", exponentials},
                                                              {"filter", filter},
                                                              {"mandelbrot", mandelbrot}};
  const Workload& work = *std::find_if(kWorkloads, std::end(kWorkloads),
                                       [&](const Workload& one) { return one.kernel == argv[1]; });
  const std::vector<float> inputs = work.inputs();
  std::vector<float> outputs(work.outputs());
  const std::size_t bytes = inputs.size() * sizeof(float);
  float *a, *b, *out;
  for (float** buffer : {&a, &b, &out}) check(cudaMalloc(buffer, bytes));
  for (float* input : {a, b}) check(cudaMemcpy(input, inputs.data(), bytes, cudaMemcpyDefault));
  check(cudaMemset(out, 0, outputs.size() * sizeof(float)));  // PoCL's is written before, too
  kernels.at(work.kernel)<<<dim3(work.blocks[0], work.blocks[1]),
                            dim3(work.threads[0], work.threads[1])>>>(a, b, out, work.n);
  check(cudaMemcpy(outputs.data(), out, outputs.size() * sizeof(float), cudaMemcpyDefault));
  for (float* buffer : {a, b, out}) check(cudaFree(buffer));
  std::printf("%.9g\n", std::accumulate(outputs.begin(), outputs.end(), 0.0));
}
