// Evaluates one polynomial at many points. The contract is in device_symbols.cuh.
#include "device_symbols.cuh"

// TODO 1: Define an array for the coefficients in constant memory.

// TODO 3: Write a kernel that evaluates the polynomial by Horner's rule.

// TODO 5, for speed: count the instructions around each multiply-add, and get rid
// of most of them.

void set_coefficients(const float* coefficients, int count) {
  // TODO 2: Copy the coefficients to the card. What is left from an earlier, longer polynomial?
}

void evaluate_polynomial(const float* x, float* y, std::size_t n, int count) {
  // TODO 4: Launch your kernel, and check the launch.
}
