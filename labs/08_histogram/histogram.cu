// Counts how often each value of a byte occurs. The contract is in histogram.cuh.
#include "histogram.cuh"

// TODO 1: Write a kernel that adds 1 to the bin of each byte. Many threads may want one bin.

// TODO 3: Give each block its own bins in shared memory, and add them to `bins` at the end.

// TODO 4: Load 16 bytes at a time. The first and the last few bytes need another way.

// TODO 5: Give each lane of a warp its own copy of the bins, in its own bank.

void histogram(const unsigned char* in, std::size_t n, unsigned* bins) {
  // TODO 2: Set the bins to 0, and launch your kernel.
}
