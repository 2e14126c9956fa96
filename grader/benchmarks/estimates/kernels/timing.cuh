// Times kernels with events. On a card that measures them, and on the emulator it estimates them.
// A program's arguments are the number of rounds and, to leave cases out, the start of a name.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <class T>
class Array {
 public:
  explicit Array(size_t count) {
    check(cudaMalloc(&data_, count * sizeof(T)));
    check(cudaMemset(data_, 0, count * sizeof(T)));
  }
  Array(const Array&) = delete;
  ~Array() { check(cudaFree(data_)); }
  operator T*() const { return data_; }
  template <class Other>
  Other* as() const {
    return reinterpret_cast<Other*>(data_);
  }

 private:
  T* data_ = nullptr;
};

class Timer {
 public:
  Timer(int argc, char** argv)
      : rounds_(argc > 1 ? std::atoi(argv[1]) : 1), wanted_(argc > 2 ? argv[2] : "") {
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&stop_));
  }
  Timer(const Timer&) = delete;
  ~Timer() {
    check(cudaEventDestroy(start_));
    check(cudaEventDestroy(stop_));
  }

  // Prints the median in microseconds. Each round follows a launch like it, as in a timing loop.
  template <class Work>
  void operator()(const std::string& name, Work work) const {
    if (name.rfind(wanted_, 0) != 0) return;
    std::vector<float> times(rounds_);
    for (float& milliseconds : times) {
      work();
      check(cudaEventRecord(start_));
      work();
      check(cudaGetLastError());
      check(cudaEventRecord(stop_));
      check(cudaEventSynchronize(stop_));
      check(cudaEventElapsedTime(&milliseconds, start_, stop_));
    }
    std::sort(times.begin(), times.end());
    std::printf("%s %.2f\n", name.c_str(), 1e3 * times[rounds_ / 2]);
  }

  template <class Work>
  void operator()(const std::string& name, std::initializer_list<int> values, Work work) const {
    for (const int value : values)
      (*this)(name + "_" + std::to_string(value), [&] { work(value); });
  }

 private:
  int rounds_;
  std::string wanted_;
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline unsigned scrambled(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  bits = (bits ^ bits >> 15) * 0x846ca68bU;
  return bits ^ bits >> 16;
}
