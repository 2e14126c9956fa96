// Lab 01's interface. The grader uses its own copy, so changes here do not count.
#pragma once

#include "../check_cuda.cuh"

// --- grid_stride.cu ---
// All pointers are device pointers, and only float-aligned.
// n is from 0 to 4.6 billion, above 2^32.

// sum[i] = a[i] + b[i] for every i below n, under any one-dimensional launch shape.
__global__ void add_kernel(const float* a, const float* b, float* sum, std::size_t n);

// The same sum, with a launch that keeps the whole card busy. It need not wait for the kernel.
void vector_add(const float* a, const float* b, float* sum, std::size_t n);

// --- thrust_add.cu ---

// The same sum for host arrays, computed by a kernel in memory that thrust::device_vector owns.
// When device memory runs out, Thrust's exception reaches the caller and nothing leaks.
// n is from 0 to 70 million.
void add_host_arrays(const float* a, const float* b, float* sum, std::size_t n);

// --- device_link.cu ---

// The point `weight` of the way from a to b: a at weight 0, b at weight 1.
__device__ float blend(float a, float b, float weight);

// Defined in given/blend_kernel.cu. Thread i of the grid sets out[i] = blend(a[i], b[i], weight),
// so it needs at least n threads.
__global__ void blend_kernel(const float* a, const float* b, float weight, float* out,
                             std::size_t n);

// Launches blend_kernel over n elements, from 0 to 500 million. All pointers are device pointers.
void blend_vectors(const float* a, const float* b, float weight, float* out, std::size_t n);
