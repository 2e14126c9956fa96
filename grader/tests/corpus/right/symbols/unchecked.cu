// No status is looked at, and advance takes two launches.
#include "device_symbols.cuh"

__device__ int step = 1;
__device__ int positions[8] = {10, 20, 30, 40, 50, 60, 70, 80};
__constant__ double scale = 0.5;
__constant__ double weights[8] = {1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0};

__global__ void moveAll() { positions[blockIdx.x] += step; }
__global__ void bump() { step = step + 1; }
__global__ void weigh(double* out) {
  int i = threadIdx.x;
  if (i >= kParticles) return;
  double w = weights[i];
  out[i] = scale * w * positions[i];
}
__global__ void show() {
  if (threadIdx.x == 0) printf("step = %d\n", step);
}

int read_step() {
  int h_step = 0;
  cudaMemcpyFromSymbol(&h_step, step, sizeof(int));
  return h_step;
}

void write_step(int value) { cudaMemcpyToSymbol(step, &value, sizeof(int)); }

void read_positions(int* values, int first, int count) {
  cudaMemcpyFromSymbol(values, positions, sizeof(int) * count, sizeof(int) * first);
}

void write_positions(const int* values, int first, int count) {
  cudaMemcpyToSymbol(positions, values, count * sizeof(int), first * sizeof(int));
}

void write_scale(double value) { cudaMemcpyToSymbol(scale, &value, sizeof(double)); }

void write_weights(const double* values, int first, int count) {
  cudaMemcpyToSymbol(weights, values, count * sizeof(double), first * sizeof(double));
}

void advance() {
  moveAll<<<kParticles, 1>>>();
  bump<<<1, 1>>>();
}

void weigh_positions(double* out) { weigh<<<1, 32>>>(out); }

void print_step() {
  show<<<1, 32>>>();
  cudaDeviceSynchronize();
}
