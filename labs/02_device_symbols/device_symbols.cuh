// Lab 02's interface. The grader uses its own copy, so changes here do not count.
#pragma once

#include "../check_cuda.cuh"

// --- symbols.cu ---
// It defines these four variables, outside any namespace. The grader looks them up by name.
//
//   name        memory         type                   starts as
//   step        __device__     int                    1
//   positions   __device__     int[kParticles]        10, 20, ... 80
//   scale       __constant__   double                 0.5
//   weights     __constant__   double[kParticles]     all 1.0

inline constexpr int kParticles = 8;

// `values` is a host array of `count` elements, for elements [first, first + count) of the symbol.
int read_step();
void write_step(int value);
void read_positions(int* values, int first, int count);
void write_positions(const int* values, int first, int count);
void write_scale(double value);
void write_weights(const double* values, int first, int count);

// In a kernel: adds `step` to every position, and then adds 1 to `step`.
void advance();

// In a kernel: out[i] = scale * weights[i] * positions[i]. `out` is a device pointer.
void weigh_positions(double* out);

// In a kernel: prints "step = N" and a newline, once. The text is out when this returns.
void print_step();

// --- polynomial.cu ---

inline constexpr int kMaxCoefficients = 64;

// Keeps 1 to kMaxCoefficients coefficients, lowest power first, from a host array for later calls.
void set_coefficients(const float* coefficients, int count);

// y[i] = c[0] + c[1] x[i] + ... + c[count - 1] x[i]^(count - 1), where c and count are those of
// the last set_coefficients. x and y are device pointers, and only float-aligned; every x is in
// [-1, 1]; n is from 0 to 500 million. It need not wait for the kernel.
void evaluate_polynomial(const float* x, float* y, std::size_t n, int count);
