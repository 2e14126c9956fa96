// Lab 03's interface. The grader uses its own copy, so changes here do not count.
#pragma once

#include "../check_cuda.cuh"

// Any count below may be 0, and a pointer to no elements may be null. There are up to about 5,000
// factors. One may have about 70,000 variables, a million keys, and two million matrix elements.

struct Matrix {
  int rows;
  int columns;
  int row_stride;  // at least `columns`: element (r, c) is data[r * row_stride + c]
  double* data;    // rows * row_stride doubles
};

// A term of an optimization problem, tying some of its variables together.
struct Factor {
  Matrix* matrix;  // never null
  int variable_count;
  int* variables;   // variable_count ids
  int* key_counts;  // variable_count lengths
  int** keys;       // variable_count arrays, where keys[v] has key_counts[v] elements
};

// --- factor_copy.cu ---

// Copies a host factor, and all that it points to, into memory from cudaMalloc. Returns the device
// pointer. The host's factor stays as it is.
Factor* upload_factor(const Factor* host);

// In a kernel: multiplies each element of the matrix by `scale`, and adds variables[v] to each of
// keys[v].
void update_factor(Factor* device, double scale);

// Copies the matrix's elements and the keys back into a host factor of the same shape.
void download_factor(const Factor* device, Factor* host);

// Frees all that upload_factor allocated.
void free_factor(Factor* device);

// --- arena.cu ---

// Copies `count` host factors, and all that they point to, into memory from cudaMalloc. Returns a
// device array of `count` factors. The host's factors stay as they are.
Factor* upload_factors(const Factor* host, std::size_t count);

// Frees all that upload_factors allocated.
void free_factors(Factor* device, std::size_t count);
