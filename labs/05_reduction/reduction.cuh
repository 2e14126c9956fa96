// Lab 05's interface. The grader uses its own copy, so changes here do not count.
// Neither function need wait for its kernel.
#pragma once

#include "../check_cuda.cuh"

// --- block_sum.cu ---

// Splits in[0..n) into pieces of `block_size`, the last of which may be shorter, and writes the
// sum of piece p to sums[p]. A block adds each piece as a tree in dynamic shared memory.
// `block_size` is a power of two from 32 to 1,024. Both pointers are device pointers.
// n is from 0 to 500 million.
void block_sums(const float* in, std::size_t n, float* sums, int block_size);

// --- fast_sum.cu ---

// Writes the sum of in[0..n) to *out. All pointers are device pointers; `in` is only
// float-aligned. `scratch` is 1 MiB of uninitialized, 256-byte-aligned device memory.
// The same input gives the same bits on every run. n is from 0 to 4.6 billion, above 2^32.
void fast_sum(const float* in, std::size_t n, float* out, void* scratch);
