// Lab 06's interface. The grader uses its own copy, so changes here do not count.
#pragma once

#include "../check_cuda.cuh"

// c = a * b, where a has m rows and k columns, b has k rows and n columns, and c has m rows and n
// columns. Each matrix is stored row after row, in device memory that is 256-byte aligned.
// Each of m, n and k is from 0 to 500,000, and no matrix has more than 100 million elements.
// With k = 0, all of c is 0. The function need not wait for its kernel.
void matmul(const float* a, const float* b, float* c, int m, int n, int k);
