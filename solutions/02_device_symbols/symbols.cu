// Variables that live on the card for the whole program. Kernels use them by name. On the host
// the name is only a handle, which the *Symbol functions take as it is, without an &.
#include "device_symbols.cuh"

__device__ int step = 1;
__device__ int positions[kParticles] = {10, 20, 30, 40, 50, 60, 70, 80};
__constant__ double scale = 0.5;
__constant__ double weights[kParticles] = {1, 1, 1, 1, 1, 1, 1, 1};

namespace {

__global__ void advance_kernel() {
  positions[threadIdx.x] += step;
  __syncthreads();  // everyone has read the old step
  if (threadIdx.x == 0) ++step;
}

__global__ void weigh_kernel(double* out) {
  out[threadIdx.x] = scale * weights[threadIdx.x] * positions[threadIdx.x];
}

__global__ void print_kernel() { printf("step = %d\n", step); }

}  // namespace

int read_step() {
  int value = 0;
  check_cuda(cudaMemcpyFromSymbol(&value, step, sizeof value));
  return value;
}

void write_step(int value) { check_cuda(cudaMemcpyToSymbol(step, &value, sizeof value)); }

// Both the size and the offset are in bytes.
void read_positions(int* values, int first, int count) {
  check_cuda(cudaMemcpyFromSymbol(values, positions, count * sizeof(int), first * sizeof(int)));
}

void write_positions(const int* values, int first, int count) {
  check_cuda(cudaMemcpyToSymbol(positions, values, count * sizeof(int), first * sizeof(int)));
}

void write_scale(double value) { check_cuda(cudaMemcpyToSymbol(scale, &value, sizeof value)); }

void write_weights(const double* values, int first, int count) {
  check_cuda(cudaMemcpyToSymbol(weights, values, count * sizeof(double), first * sizeof(double)));
}

void advance() {
  advance_kernel<<<1, kParticles>>>();
  check_cuda(cudaGetLastError());
}

void weigh_positions(double* out) {
  weigh_kernel<<<1, kParticles>>>(out);
  check_cuda(cudaGetLastError());
}

void print_step() {
  print_kernel<<<1, 1>>>();
  check_cuda(cudaGetLastError());
  check_cuda(cudaDeviceSynchronize());  // the text waits in a buffer on the card until now
}
