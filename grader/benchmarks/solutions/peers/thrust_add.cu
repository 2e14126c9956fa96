// thrust::transform behind lab 01's interface.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "vector_add.cuh"

void vector_add(const float* a, const float* b, float* sum, std::size_t n) {
  thrust::transform(thrust::cuda::par_nosync, a, a + n, b, sum, cuda::std::plus<float>());
}
