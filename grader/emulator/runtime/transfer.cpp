#include "emulator/runtime/transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "emulator/runtime/host_findings.hpp"
#include "emulator/runtime/pace.hpp"
#include "emulator/runtime/queueing.hpp"

namespace warplab::emulator {
namespace {

std::size_t bytes_in(cudaExtent extent) { return extent.width * extent.height * extent.depth; }

bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

void check_host_buffer(ApiCall& call, Window range, bool writes) {
  const std::optional<Finding> finding =
      explain_overrun(call.runtime, {{range.base, range.size}, writes ? 1U : 0U},
                      call.runtime.program.buffer_overrun_by(range), call.name);
  if (!finding) return;
  // Writing on would corrupt the program's memory.
  if (writes) call.fail(*finding, cudaErrorInvalidValue);
  call.runtime.reporter.report_at(call.site(), *finding);
}

std::size_t span_of(Strided side, cudaExtent extent) {
  std::size_t slices = 0;
  std::size_t rows = 0;
  const bool overflows = __builtin_mul_overflow(extent.depth - 1, side.slice_pitch, &slices) ||
                         __builtin_mul_overflow(extent.height - 1, side.row_pitch, &rows) ||
                         std::max({slices, rows, extent.width}) > kUserSpace.size;
  return overflows ? std::max<std::size_t>(kUserSpace.size, extent.width)
                   : slices + rows + extent.width;
}

// Returns the allocation that the side lies in, or null for plain host memory.
const Allocation* check_side(ApiCall& call, Strided side, cudaExtent extent, const char* verb) {
  require(side.start != 0, cudaErrorInvalidValue,
          "A pointer is null: it was never allocated, or its allocation failed.");
  const std::size_t span = span_of(side, extent);
  const DeviceMemory& memory = call.runtime.memory();
  const Allocation* allocation = memory.find(side.start);
  if (allocation != nullptr && allocation->in_bounds(side.start, span)) return allocation;
  const auto finding = memory.check_range(side.start, span, fmt::format("{} {}", call.name, verb));
  if (!finding) {
    require(!kDeviceWindow.holds(side.start), cudaErrorInvalidValue,
            "The device pointer belongs to no allocation.");
    check_host_buffer(call, {side.start, span}, verb == std::string_view("writes"));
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

// A sample counts large copies and fills, but does not make them.
bool is_left_out(const Runtime& runtime, cudaExtent extent) {
  constexpr std::size_t kLargestWhenSampling = 1 << 20;
  return runtime.launch_defaults.sample_work != 0 && bytes_in(extent) > kLargestWhenSampling;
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

bool is_of_program(const Allocation* allocation) {
  return allocation == nullptr || allocation->kind == MemoryKind::kRegistered;
}

Use use_of(Use::Kind kind, Strided side, cudaExtent extent) {
  Use use{kind};
  for_each_row(extent, [&](auto row_of) {
    std::vector<Window>& ranges = use.ranges;
    if (!ranges.empty() && row_of(side) <= ranges.back().end()) {
      ranges.back().size =
          std::max(ranges.back().end(), row_of(side) + extent.width) - ranges.back().base;
    } else if (ranges.size() < Use::kMostRanges) {
      ranges.push_back({row_of(side), extent.width});
    }
  });
  return use;
}

// Moves bytes a stretch at a time, between any two kinds of memory.
class Mover {
 public:
  Mover(Runtime& runtime, const Allocation* target)
      : runtime_(runtime),
        target_(target),
        has_changed_(!runtime.can_make_streams || is_of_program(target)) {}

  // Whether every byte was there already is looked at only where streams could race.
  Use::Kind kind_of_write() const { return has_changed_ ? Use::kWrite : Use::kRewrite; }

  // The program's memory is read ahead as far as `source_end`, so that short rows need few
  // messages.
  void copy(Address to, const Allocation* source, Window from, Address source_end) {
    const bool is_direct = !is_of_program(source) && !is_of_program(target_);
    for (std::size_t done = 0; done < from.size && !(is_direct && has_changed_);
         done += kStretchBytes) {
      const Window part{from.base + done, std::min(kStretchBytes, from.size - done)};
      if (!is_of_program(source)) {
        staged_ = part;
        runtime_.memory().read(part.base, room(part.size));
      } else if (!staged_.holds(part.base) || part.end() > staged_.end()) {
        staged_ = {part.base, std::min(kStretchBytes, source_end - part.base)};
        runtime_.program.read(part.base, room(staged_.size));
      }
      put(to + done, std::span(room_).subspan(part.base - staged_.base, part.size), !is_direct);
    }
    if (is_direct) runtime_.memory().copy(to, from.base, from.size);
  }

  void fill(Window to, Pattern pattern) {
    const bool is_direct = !is_of_program(target_) && pattern.bytes == 1;
    for (std::size_t done = 0; done < to.size && !(is_direct && has_changed_);
         done += kStretchBytes) {
      const std::span<std::byte> bytes = room(std::min(kStretchBytes, to.size - done));
      std::memcpy(bytes.data(), &pattern.value, pattern.bytes);
      for (std::size_t filled = pattern.bytes; filled < bytes.size(); filled *= 2)
        std::memcpy(&bytes[filled], bytes.data(), std::min(filled, bytes.size() - filled));
      put(to.base + done, bytes, !is_direct);
    }
    if (is_direct) runtime_.memory().fill(to.base, pattern.value, to.size);
  }

 private:
  static constexpr std::size_t kStretchBytes = 1 << 20;

  static std::span<std::byte> room(std::size_t bytes) {
    room_.resize(kStretchBytes);
    return std::span(room_).first(bytes);
  }

  void put(Address to, std::span<const std::byte> bytes, bool writes) {
    has_changed_ = has_changed_ || !runtime_.memory().holds(to, bytes);
    if (writes && is_of_program(target_)) runtime_.program.write(to, bytes);
    if (writes && !is_of_program(target_)) runtime_.memory().write(to, bytes);
  }

  static inline std::vector<std::byte> room_;
  Runtime& runtime_;
  const Allocation* target_;
  bool has_changed_;
  Window staged_{};  // what is in the room
};

void copy_now(ApiCall& call, Queue queue, Strided to, Strided from, cudaExtent extent,
              cudaMemcpyKind kind, bool blocks) {
  Runtime& runtime = call.runtime;
  const Allocation* target = check_side(call, to, extent, "writes");
  const Allocation* source = check_side(call, from, extent, "reads");
  check_direction(target, source, kind);
  // A copy within the device never makes the host wait. One to pageable memory always does.
  const bool within_device = is_on_device(target) && is_on_device(source);
  const bool waits =
      target == nullptr || (blocks && !(within_device && !host_can_access(target->kind) &&
                                        !host_can_access(source->kind)));
  const std::size_t bytes = bytes_in(extent);
  const estimate::Piece piece =
      pace_copy(call, queue, target, to.start, source, from.start, bytes, blocks);
  if (waits && blocks) runtime.synchronize(runtime.context.order.progress_of(queue));
  Mover mover(runtime, target);
  for_each_row(is_left_out(runtime, extent) ? cudaExtent{} : extent, [&](auto row_of) {
    mover.copy(row_of(to), source, {row_of(from), extent.width},
               from.start + span_of(from, extent));
  });
  // Pageable memory is left out: a card has copied it before the call returns.
  Operation operation{call.name, call.site()};
  if (source != nullptr) operation.uses.push_back(use_of(Use::kRead, from, extent));
  if (target != nullptr) operation.uses.push_back(use_of(mover.kind_of_write(), to, extent));
  record(runtime, queue, std::move(operation), piece);
  if (waits) runtime.wait_for(runtime.context.order.progress_of(queue));

  ApiCounts& counts = call.counts();
  counts.copies += 1;
  if (within_device) {
    counts.bytes_on_device += bytes;
  } else if (is_on_device(target)) {
    counts.bytes_to_device += bytes;
  } else if (is_on_device(source)) {
    counts.bytes_to_host += bytes;
  }
}

void fill_now(ApiCall& call, Queue queue, Strided to, Pattern pattern, cudaExtent extent,
              bool blocks) {
  const Allocation* target = check_side(call, to, extent, "writes");
  require(target != nullptr, cudaErrorInvalidValue,
          "The pointer is a host pointer. For a __device__ variable, ask cudaGetSymbolAddress.");
  Mover mover(call.runtime, target);
  for_each_row(is_left_out(call.runtime, extent) ? cudaExtent{} : extent,
               [&](auto row_of) { mover.fill({row_of(to), extent.width}, pattern); });
  record(call.runtime, queue, {call.name, call.site(), {use_of(mover.kind_of_write(), to, extent)}},
         pace_fill(call, *target, {to.start, bytes_in(extent)}));
  // cudaMemset makes the host wait only for memory that the host can reach.
  if (blocks && host_can_access(target->kind))
    call.runtime.wait_for(call.runtime.context.order.progress_of(queue));
}

}  // namespace

void copy_extent(ApiCall& call, Strided to, Strided from, cudaExtent extent, cudaMemcpyKind kind,
                 InStream stream) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
          "The direction is not a cudaMemcpyKind: the arguments may be out of order.");
  submit(call, stream.value_or(nullptr), [=](ApiCall& doer, Queue queue) {
    if (!is_empty(extent)) copy_now(doer, queue, to, from, extent, kind, !stream);
  });
}

void fill_extent(ApiCall& call, Strided to, Pattern pattern, cudaExtent extent, InStream stream) {
  require(extent.height * extent.depth <= 1 || extent.width <= to.row_pitch, cudaErrorInvalidValue,
          "A row is wider than the pitch; both are in bytes.");
  submit(call, stream.value_or(nullptr), [=](ApiCall& doer, Queue queue) {
    if (!is_empty(extent)) fill_now(doer, queue, to, pattern, extent, !stream);
  });
}

}  // namespace warplab::emulator
