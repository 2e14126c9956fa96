// What all of the measurements use.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "The card failed: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline double report(const char* key, double value) {
  std::printf("%s = %.4g\n", key, value);
  return value;
}

template <class T>
class Zeros {
 public:
  explicit Zeros(size_t count) {
    check(cudaMalloc(&data_, count * sizeof(T)));
    check(cudaMemset(data_, 0, count * sizeof(T)));
  }
  Zeros(const Zeros&) = delete;
  ~Zeros() { check(cudaFree(data_)); }
  operator T*() const { return data_; }
  template <class Other>
  Other* as() const {
    return reinterpret_cast<Other*>(data_);
  }

 private:
  T* data_ = nullptr;
};

struct Event {
  Event() { check(cudaEventCreate(&handle)); }
  Event(const Event&) = delete;
  ~Event() { check(cudaEventDestroy(handle)); }
  cudaEvent_t handle = nullptr;
};

// After a warm-up.
template <class Measure>
double median_of(Measure measure, int rounds = 9) {
  measure();
  std::vector<double> values(rounds);
  for (double& value : values) value = measure();
  std::sort(values.begin(), values.end());
  return values[rounds / 2];
}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

// The card is kept busy while the work is queued, so the host's time is left out.
template <class Work>
double card_seconds(Work work) {
  const Event start, stop;
  return median_of([&] {
    spin<<<1, 1>>>(1'000'000);
    check(cudaEventRecord(start.handle));
    work();
    check(cudaGetLastError());
    check(cudaEventRecord(stop.handle));
    check(cudaEventSynchronize(stop.handle));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.handle, stop.handle));
    return milliseconds * 1e-3;
  });
}

// What one more of `work` adds, when `count` of them follow each other.
template <class Work>
double seconds_of_each(Work work, int count = 32) {
  const auto repeated = [&](int times) {
    return card_seconds([&] {
      for (int i = 0; i < times; ++i) work();
    });
  };
  return (repeated(1 + count) - repeated(1)) / count;
}

// Of the part of a kernel that grows with `trips`.
template <class Launch>
double seconds_of_a_trip(int trips, Launch launch) {
  return (card_seconds([&] { launch(2 * trips); }) - card_seconds([&] { launch(trips); })) / trips;
}

template <class Work>
double host_seconds_once(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double host_seconds(Work work) {
  return median_of([&] {
    check(cudaDeviceSynchronize());
    return host_seconds_once(work);
  });
}

constexpr double kSumLatency = 5;  // the cycles of one step in working out an address

struct Machine {
  cudaDeviceProp card{};
  int multiprocessors = 0;
  double hertz = 0;
};

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline unsigned scrambled(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  bits = (bits ^ bits >> 15) * 0x846ca68bU;
  return bits ^ bits >> 16;
}
