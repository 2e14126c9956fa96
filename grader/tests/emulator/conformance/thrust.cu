// Thrust's algorithms, on inputs of several tiles.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include "common.cuh"

template <class T>
void show(const char* name, const thrust::device_vector<T>& values) {
  std::vector<T> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  show(name, copy);
}

struct Saxpy {
  float a;
  __host__ __device__ float operator()(float x, float y) const { return a * x + y; }
};

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

int main() {
  const int n = 20011;
  const thrust::device_vector<float> x = random_values<float>(n, -1, 1);
  thrust::device_vector<float> y(n, 2);
  thrust::transform(x.begin(), x.end(), y.begin(), y.begin(), Saxpy{1.5f});
  show("transform", y);
  std::printf("inner product: %.3f\n", thrust::inner_product(x.begin(), x.end(), y.begin(), 0.0));
  std::printf("largest at: %ld\n", thrust::max_element(x.begin(), x.end()) - x.begin());

  thrust::device_vector<int> keys = random_values<int>(n, 0, 3000), other(n), order(n);
  keys[5] = keys[6] + 1;
  std::printf("reduce: %d\n", thrust::reduce(keys.begin(), keys.end()));
  std::printf("count_if: %ld\n", thrust::count_if(keys.begin(), keys.end(), IsOdd()));
  thrust::inclusive_scan(keys.begin(), keys.end(), other.begin());
  show("inclusive_scan", other);
  thrust::exclusive_scan(keys.begin(), keys.end(), other.begin(), 7);
  show("exclusive_scan", other);
  other.erase(thrust::copy_if(keys.begin(), keys.end(), other.begin(), IsOdd()), other.end());
  show("copy_if", other);
  thrust::stable_sort(other.begin(), other.end(), ByLastDigit());
  show("merge sort", other);
  thrust::sort(y.begin(), y.end());
  show("radix sort", y);

  thrust::sequence(order.begin(), order.end());
  thrust::stable_sort_by_key(keys.begin(), keys.end(), order.begin());
  show("sort_by_key", order);
  thrust::device_vector<int> groups(3000), totals(3000);
  thrust::reduce_by_key(keys.begin(), keys.end(), order.begin(), groups.begin(), totals.begin());
  show("reduce_by_key", totals);
  keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
  show("unique", keys);
}
