// What the conformance programs share: checked calls, device arrays, seeded inputs and digests.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check_status((call), __LINE__)

inline void check_status(cudaError_t status, int line) {
  if (status == cudaSuccess) return;
  std::printf("line %d: %s\n", line, cudaGetErrorName(status));
  std::exit(1);
}

inline void finish() {
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}

template <class T>
class Array {
 public:
  explicit Array(size_t size) : size_(size) { CHECK(cudaMalloc(&data_, size * sizeof(T))); }
  Array(const std::vector<T>& values) : Array(values.size()) {
    CHECK(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  Array(size_t size, T value) : Array(std::vector<T>(size, value)) {}
  Array(const Array&) = delete;
  ~Array() { CHECK(cudaFree(data_)); }

  operator T*() const { return data_; }
  T* data() const { return data_; }

  std::vector<T> download() const {
    finish();
    std::vector<T> values(size_);
    CHECK(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

// SplitMix64.
inline uint64_t next_random() {
  static uint64_t state = 2027;
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

template <class T>
std::vector<T> random_values(size_t count, double low, double high) {
  std::vector<T> values(count);
  for (T& value : values) value = T(low + (high - low) * double(next_random() >> 11) * 0x1p-53);
  return values;
}

// FNV-1a.
inline unsigned long long digest(const void* data, size_t bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < bytes; ++i) hash = (hash ^ ((const uint8_t*)data)[i]) * 0x100000001b3;
  return hash;
}

// Every bit counts; the first and last values are there for whoever reads a mismatch.
template <class T>
void show(const char* name, const std::vector<T>& values) {
  std::printf("%s: %zu values, %.9g to %.9g, digest %016llx\n", name, values.size(),
              double(values.front()), double(values.back()),
              digest(values.data(), values.size() * sizeof(T)));
}

template <class T>
void show(const char* name, const Array<T>& values) {
  show(name, values.download());
}

// For results that go through approximate instructions, or are added up in no fixed order.
template <class T>
void show_roughly(const char* name, const Array<T>& values) {
  double total = 0;
  for (const T value : values.download()) total += value < 0 ? -value : value;
  std::printf("%s: magnitudes add up to %.4g\n", name, total);
}

__host__ __device__ constexpr int blocks_for(int items, int threads) {
  return (items + threads - 1) / threads;
}

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
