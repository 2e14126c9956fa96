// The one checked copy and the one checked fill behind every form of cudaMemcpy and cudaMemset.
#pragma once

#include <optional>

#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {

// One side of a transfer: where it starts, and the bytes from row to row and from slice to slice.
struct Strided {
  Address start = 0;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
};

// The stream that a transfer is queued on; none for a call that blocks.
using InStream = std::optional<cudaStream_t>;

// The low bytes of `value`, over and over.
struct Pattern {
  unsigned value = 0;
  std::size_t bytes = 1;
};

// The extent's width is in bytes. Both throw ApiFailure.
void copy_extent(ApiCall& call, Strided to, Strided from, cudaExtent extent, cudaMemcpyKind kind,
                 InStream stream);
void fill_extent(ApiCall& call, Strided to, Pattern pattern, cudaExtent extent, InStream stream);

}  // namespace warplab::emulator
