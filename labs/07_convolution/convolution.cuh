// Lab 07's interface. The grader uses its own copy, so changes here do not count.
#pragma once

#include "../check_cuda.cuh"

constexpr int kRadius = 3;
constexpr int kWidth = 2 * kRadius + 1;

// Keeps the kWidth x kWidth weights for later calls of `convolve`. They are on the host, row after
// row, and the caller's array may be gone after this call.
void set_weights(const float* weights);

// out(row, column) is the sum of weights(i, j) * in(row + i - kRadius, column + j - kRadius), for
// i and j from 0 to kWidth - 1. A pixel outside the picture counts as 0.
// Both pictures are stored row after row, in device memory that is 256-byte aligned. `rows` and
// `columns` are from 0 to 500,000, with at most 100 million pixels. It need not wait for its
// kernel.
void convolve(const float* in, float* out, int rows, int columns);
