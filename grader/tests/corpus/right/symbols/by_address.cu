// Plain copies at the symbols' device addresses, and kernels of one thread.
#include "device_symbols.cuh"

__device__ int step{1}, positions[kParticles]{10, 20, 30, 40, 50, 60, 70, 80};
__constant__ double scale{.5}, weights[kParticles]{1, 1, 1, 1, 1, 1, 1, 1};

template <class T, class Symbol>
static T* where(Symbol& symbol) {
  void* address;
  check_cuda(cudaGetSymbolAddress(&address, symbol));
  return static_cast<T*>(address);
}

template <class T>
static void transfer(T* to, const T* from, int n) {
  check_cuda(cudaMemcpy(to, from, n * sizeof(T), cudaMemcpyDefault));
}

template <class F>
__global__ void once() {
  F()();
}

struct Advance {
  __device__ void operator()() {
    for (int& p : positions) p += step;
    step++;
  }
};

struct Print {
  __device__ void operator()() { printf("%s = %i\n", "step", step); }
};

__global__ void products(double* out) {
  for (int i = 0; i < kParticles; i++) out[i] = scale * weights[i] * positions[i];
}

int read_step() {
  int result;
  transfer(&result, where<int>(step), 1);
  return result;
}
void write_step(int value) { transfer(where<int>(step), &value, 1); }
void read_positions(int* v, int first, int n) { transfer(v, where<int>(positions) + first, n); }
void write_positions(const int* v, int first, int n) {
  transfer(where<int>(positions) + first, v, n);
}
void write_scale(double value) { transfer(where<double>(scale), &value, 1); }
void write_weights(const double* v, int first, int n) {
  transfer(where<double>(weights) + first, v, n);
}
void advance() { once<Advance><<<1, 1>>>(); }
void weigh_positions(double* out) { products<<<1, 1>>>(out); }
void print_step() {
  once<Print><<<1, 1>>>();
  check_cuda(cudaStreamSynchronize(0));
}
