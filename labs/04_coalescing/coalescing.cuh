// Lab 04's interface. The grader uses its own copy, so changes here do not count.
// All pointers are device pointers, and only float-aligned. Neither function need wait for its
// kernel.
#pragma once

#include "../check_cuda.cuh"

// --- coalesced_add.cu ---

// sum[i] = a[i] + b[i] for every i below n, where each thread adds `chunk` elements, from 1 to
// 1,024. Which elements is up to you. n is from 0 to 4.6 billion, above 2^32.
void coalesced_add(const float* a, const float* b, float* sum, std::size_t n, int chunk);

// --- transpose.cu ---

// `in` is a rows x cols matrix and `out` a cols x rows one, both stored row by row. Sets
// out[c * rows + r] = in[r * cols + c]. Either size is from 0 to 10 million, and rows * cols is
// up to 4.6 billion, which is above 2^32.
void transpose(const float* in, float* out, std::size_t rows, std::size_t cols);
