#include "emulator/runtime/transfer.hpp"

#include <fmt/core.h>

#include "emulator/memory/wording.hpp"
#include "emulator/runtime/host_buffers.hpp"

namespace warplab::emulator {
namespace {

bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

void check_host_buffer(ApiCall& call, Address start, std::size_t span, std::string_view verb) {
  const std::optional<std::size_t> size = host_buffer_size(pointer_to(start));
  if (!size || span <= *size) return;
  const Finding finding{
      .kind = "out-of-bounds",
      .message = fmt::format("{} {} {} bytes of a host buffer that has {}", call.name, verb,
                             with_commas(static_cast<std::int64_t>(span)),
                             with_commas(static_cast<std::int64_t>(*size))),
      .cause = "malloc and copies count bytes; new[] and std::vector count elements."};
  // Writing on would corrupt the heap, which the emulator shares with the program.
  if (verb == "writes") call.fail(finding, cudaErrorInvalidValue);
  call.runtime.reporter.report_at(call.site(), finding);
}

// Returns the allocation that the side lies in, or null for plain host memory.
const Allocation* check_side(ApiCall& call, Strided side, cudaExtent extent, const char* verb) {
  require(side.start != 0, cudaErrorInvalidValue,
          "A pointer is null: it was never allocated, or its allocation failed.");
  require(extent.height * extent.depth == 1 || extent.width <= side.row_pitch,
          cudaErrorInvalidPitchValue, "A row is wider than the pitch; both are in bytes.");
  const std::size_t span =
      (extent.depth - 1) * side.slice_pitch + (extent.height - 1) * side.row_pitch + extent.width;
  const DeviceMemory& memory = call.runtime.memory();
  const Allocation* allocation = memory.find(side.start);
  if (allocation != nullptr && allocation->in_bounds(side.start, span)) return allocation;
  const auto finding = memory.check_range(side.start, span, fmt::format("{} {}", call.name, verb));
  if (!finding) {
    require(!kDeviceWindow.holds(side.start), cudaErrorInvalidValue,
            "The device pointer belongs to no allocation.");
    check_host_buffer(call, side.start, span, verb);
    return nullptr;
  }
  // Past a named buffer but inside its allocation, a card would go on; so does the emulator.
  if (allocation == nullptr || !allocation->live ||
      span > allocation->base + allocation->size - side.start) {
    call.fail(*finding, cudaErrorInvalidValue);
  }
  call.runtime.reporter.report_at(call.site(), *finding);
  return allocation;
}

bool is_on_device(const Allocation* allocation) {
  return allocation != nullptr && allocation->kind != MemoryKind::kPinned &&
         allocation->kind != MemoryKind::kRegistered;
}

void check_direction(const Allocation* target, const Allocation* source, cudaMemcpyKind kind) {
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  require(!to_device || target != nullptr, cudaErrorInvalidValue,
          "The direction says that the destination, which comes first, is on the device, but it "
          "is a host pointer.");
  require(!from_device || source != nullptr, cudaErrorInvalidValue,
          "The direction says that the source, which comes second, is on the device, but it is a "
          "host pointer.");
}

void for_each_row(cudaExtent extent, auto visit) {
  for (std::size_t z = 0; z < extent.depth; ++z) {
    for (std::size_t y = 0; y < extent.height; ++y) {
      visit([=](Strided side) { return side.start + z * side.slice_pitch + y * side.row_pitch; });
    }
  }
}

// The first row stands for all. Plain host memory is left out: a card copies it before returning.
void note_transfer(ApiCall& call, Address to, Address from, std::size_t width, Queue queue) {
  if (!call.runtime.tracks_stream_order()) return call.runtime.context.order.forget_work();
  Footprint footprint{.site = call.site()};
  if (call.runtime.memory().find(to) != nullptr) footprint.writes = {{to, width}};
  if (call.runtime.memory().find(from) != nullptr) footprint.reads = {{from, width}};
  call.runtime.note_queued(queue.value_or(nullptr), std::move(footprint));
}

}  // namespace

void copy_extent(ApiCall& call, Strided to, Strided from, cudaExtent extent, cudaMemcpyKind kind,
                 Queue queue) {
  if (queue && call.runtime.stream(*queue).capture) {
    return call.runtime.stream(*queue).capture->push_back(
        [=](ApiCall& launch, cudaStream_t stream) {
          copy_extent(launch, to, from, extent, kind, stream);
        });
  }
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
          "The direction is not a cudaMemcpyKind: the arguments may be out of order.");
  if (is_empty(extent)) return;
  const Allocation* target = check_side(call, to, extent, "writes");
  const Allocation* source = check_side(call, from, extent, "reads");
  check_direction(target, source, kind);
  note_transfer(call, to.start, from.start, extent.width, queue);
  const bool within_device = is_on_device(target) && is_on_device(source);
  if (!queue && !within_device) call.runtime.synchronize();
  // With pageable memory at either end, a card may make a queued copy wait too.
  const bool returns_early = queue && target != nullptr && source != nullptr;
  if (!returns_early) call.runtime.unawaited.clear();
  if (target == nullptr) call.runtime.context.order.forget_work();
  const UnawaitedWrites::Access access(call.runtime.unawaited);
  for_each_row(extent, [&](auto row_of) {
    call.runtime.memory().copy(row_of(to), row_of(from), extent.width);
    if (returns_early && is_on_device(source) && host_can_access(target->kind)) {
      call.runtime.unawaited.add(call.runtime.memory(), {row_of(to), extent.width}, call.site());
    }
  });

  ApiCounts& counts = call.counts();
  const std::size_t bytes = extent.width * extent.height * extent.depth;
  counts.copies += 1;
  if (within_device) {
    counts.bytes_on_device += bytes;
  } else if (is_on_device(target)) {
    counts.bytes_to_device += bytes;
  } else if (is_on_device(source)) {
    counts.bytes_to_host += bytes;
  }
}

void fill_extent(ApiCall& call, Strided to, int value, cudaExtent extent, Queue queue) {
  if (queue && call.runtime.stream(*queue).capture) {
    return call.runtime.stream(*queue).capture->push_back(
        [=](ApiCall& launch, cudaStream_t stream) {
          fill_extent(launch, to, value, extent, stream);
        });
  }
  if (is_empty(extent)) return;
  require(extent.height * extent.depth == 1 || extent.width <= to.row_pitch, cudaErrorInvalidValue,
          "A row is wider than the pitch; both are in bytes.");
  require(check_side(call, to, extent, "writes") != nullptr, cudaErrorInvalidValue,
          "The pointer is a host pointer. For a __device__ variable, ask cudaGetSymbolAddress.");
  if (queue) {
    note_transfer(call, to.start, 0, extent.width, queue);
  } else {
    call.runtime.unawaited.clear();
    call.runtime.context.order.forget_work();
  }
  const UnawaitedWrites::Access access(call.runtime.unawaited);
  for_each_row(extent, [&](auto row_of) {
    call.runtime.memory().fill(row_of(to), static_cast<std::uint8_t>(value), extent.width);
  });
}

}  // namespace warplab::emulator
