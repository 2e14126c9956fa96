// A structure full of pointers, taken to the card and back. The contract is in deep_copy.cuh.
#include "deep_copy.cuh"

// TODO 1: Write a function template that allocates `count` elements on the card, copies them from
// the host and returns the device pointer. You will call it seven times.

Factor* upload_factor(const Factor* host) {
  // TODO 2: Upload the leaves first. Then upload copies of the structs that point to them, with
  // the device's pointers in place of the host's.
  return {};
}

void update_factor(Factor* device, double scale) {
  // TODO 3: Write a kernel that follows the pointers, and launch it. The host cannot look at
  // device->matrix, so how will you choose the launch shape?
}

void download_factor(const Factor* device, Factor* host) {
  // TODO 4: Walk down from the root: copy a struct back to learn where its children are.
}

void free_factor(Factor* device) {
  // TODO 5: The same walk. One cudaFree for every cudaMalloc.
}
