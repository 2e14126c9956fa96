// Lab 08's interface. The grader uses its own copy, so changes here do not count.
#pragma once

#include "../check_cuda.cuh"

constexpr int kBins = 256;

// Sets bins[v] to the number of bytes in in[0..n) that have the value v. Both are device pointers.
// `bins` starts as garbage, and `in` may have any address. n is from 0 to 100 million.
// The function need not wait for its kernel.
void histogram(const unsigned char* in, std::size_t n, unsigned* bins);
