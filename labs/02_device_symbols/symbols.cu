// Variables that live on the card for the whole program. The contract is in device_symbols.cuh.
#include "device_symbols.cuh"

// TODO 1: Define step, positions, scale and weights, with their initial values.

int read_step() {
  // TODO 2: Copy `step` to the host. The host cannot simply read it.
  return {};
}

void write_step(int value) {
  // TODO 3: Copy `value` into `step`.
}

void read_positions(int* values, int first, int count) {
  // TODO 4: Copy part of `positions` to the host. In what unit are the size and the offset?
}

void write_positions(const int* values, int first, int count) {
  // TODO 5: The other way round.
}

void write_scale(double value) {
  // TODO 6: A kernel cannot write constant memory, but the host can.
}

void write_weights(const double* values, int first, int count) {
  // TODO 7: Part of `weights`.
}

void advance() {
  // TODO 8: Write a kernel and launch it. Every thread must read `step` before one changes it.
}

void weigh_positions(double* out) {
  // TODO 9: Write a kernel that uses the symbols by name, and launch it.
}

void print_step() {
  // TODO 10: Print from a kernel. When does the text reach the host?
}
