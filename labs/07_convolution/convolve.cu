// A 7 x 7 filter over a picture. The contract is in convolution.cuh.
#include "convolution.cuh"

// TODO 1: Declare the weights in constant memory.

// TODO 3: Write a kernel in which each thread works out one pixel.

// TODO 5: Let each block copy its tile to shared memory first, with a halo of kRadius pixels.

// TODO 6: Let each thread work out several pixels, so that one load serves several of them.

void set_weights(const float* weights) {
  // TODO 2: Copy them to the card.
}

void convolve(const float* in, float* out, int rows, int columns) {
  // TODO 4: Launch your kernel. A grid with no blocks is an error.
}
