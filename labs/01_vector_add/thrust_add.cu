// Adds two host arrays on the card, with Thrust owning the device memory. The contract is in
// vector_add.cuh.
#include "vector_add.cuh"

// TODO 1: Include <thrust/device_vector.h>. It makes this file much slower to compile, which is
// why it stays out of the interface.

// TODO 2: Write a kernel that adds two arrays. Each task is linked on its own, so it cannot use
// the one in grid_stride.cu.

void add_host_arrays(const float* a, const float* b, float* sum, std::size_t n) {
  // TODO 3: Put a and b into device vectors, and make one for the result.

  // TODO 4: Launch your kernel on the vectors' raw pointers, and check the launch.

  // TODO 5: Copy the result into `sum`. Who frees the device memory, and when?
}
