// Thousands of factors in one allocation and one copy. The contract is in deep_copy.cuh.
#include "deep_copy.cuh"

Factor* upload_factors(const Factor* host, std::size_t count) {
  // TODO 1: Add up the bytes that all the factors need. A double or a pointer must start at a
  // multiple of 8.

  // TODO 2: Allocate that much on the card, and a staging buffer of the same size on the host.

  // TODO 3: Pack everything into the staging buffer. Each pointer that you store must hold the
  // address that its target will have on the card.

  // TODO 4: Copy the buffer, once.
  return {};
}

void free_factors(Factor* device, std::size_t count) {
  // TODO 5: Where must the array of factors lie for this to be one line?
}
