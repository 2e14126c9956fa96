#include <fmt/core.h>

#include "emulator/memory/wording.hpp"
#include "emulator/observers/problems.hpp"

namespace warplab::emulator {
namespace {

constexpr Address kNullReach = Address{1} << 20;

struct Diagnosis {
  Topic kind = "out-of-bounds";
  std::string_view remark;
  std::string_view cause;
  const Allocation* freed = nullptr;
};

std::string_view overrun_cause(const Warp& warp, const Region& region) {
  if (&region == warp.block->shared.data()) {
    return "The launch's third parameter is the size of dynamic shared memory in bytes, not in "
           "elements; or the index is not checked against that size.";
  }
  return region.space == Space::kShared
             ? "The array is smaller than the block needs, or a neighbour's index is not checked."
             : "The index is not checked against the length of the thread's own array.";
}

Diagnosis diagnose(Warp& warp, const Access& access, Address address) {
  Region scratch;
  const Region* region = find_private_region(warp, address, scratch);
  const Allocation* allocation = region == nullptr ? warp.core->memory->nearest(address) : nullptr;
  if (region != nullptr ? region->holds(address, access.width)
                        : allocation != nullptr && allocation->in_bounds(address, access.width)) {
    return {.remark = ", which this kind of access cannot reach",
            .cause =
                "Kernels cannot write constant memory, and a pointer to shared or local "
                "memory is good only in its own block or thread."};
  }
  if (region != nullptr) return {.cause = overrun_cause(warp, *region)};
  if (allocation != nullptr && !allocation->live) {
    return {"use-after-free", freed_remark(*allocation), freed_cause(*allocation), allocation};
  }
  if (allocation != nullptr) {
    return {.cause =
                address < allocation->begin
                    ? "The index is negative: a neighbour of the first element is not guarded, "
                      "or an int has overflowed."
                    : "The index is not checked against the length, so the last block runs past "
                      "the end; or the size was given in elements, not bytes."};
  }
  if (address + kNullReach < 2 * kNullReach) {
    return {
        .remark = ", through a null pointer",
        .cause = "The pointer was never set, or its allocation failed and that was not checked."};
  }
  if (!kUserSpace.holds(address) ||
      address - kSharedWindow.base < kDeviceWindow.base + kDeviceWindow.size - kSharedWindow.base) {
    return {.remark = ", which is in no buffer",
            .cause = "The index is far out of range, or the pointer holds garbage."};
  }
  return {"host-pointer", ", which is host memory",
          "A kernel needs pointers from cudaMalloc; copying a struct to the device does not copy "
          "what its pointers point to."};
}

}  // namespace

void Problems::report_stray(Warp& warp, const Instruction& instruction, unsigned lane,
                            Address address) {
  const Access& access = instruction.access;
  const Diagnosis diagnosis = diagnose(warp, access, address);
  const std::uint32_t line = line_of(warp, instruction);
  if (log_.is_new(warp, diagnosis.kind, line)) {
    const std::string extent =
        access.width > access.element.bytes ? fmt::format("{} bytes from ", access.width) : "";
    log_.add(diagnosis.kind, line,
             fmt::format("{} {} {}{}{}", name_lane(warp, lane), verb_for(access), extent,
                         describe(warp, address, access), diagnosis.remark),
             diagnosis.cause)
        .other =
        warp.core->memory->line_of(diagnosis.freed != nullptr ? diagnosis.freed->freed_at : 0);
  }
}

void Problems::report_misaligned(Warp& warp, const Instruction& instruction, unsigned lane,
                                 Address address) {
  const Access& access = instruction.access;
  const Access as_bytes{.element = {Type::kUnsigned, 1}};
  log_.add(
      "misaligned", line_of(warp, instruction),
      fmt::format("{} {} {} bytes from {}, whose address is no multiple of {}",
                  name_lane(warp, lane), verb_for(access), access.width,
                  describe(warp, address, address % access.element.bytes == 0 ? access : as_bytes),
                  access.width),
      "A pointer was cast to a wider type, such as float4, without checking its alignment.");
}

void Problems::report_bad_free(Warp& warp, const Instruction& instruction, unsigned lane,
                               Address address) {
  const Allocation* allocation = warp.core->memory->find(address);
  const bool twice = allocation != nullptr && !allocation->live;
  const Topic kind = twice ? Topic("use-after-free") : Topic("api-error");
  if (!log_.is_new(warp, kind, line_of(warp, instruction))) return;
  log_.add(kind, line_of(warp, instruction),
           fmt::format("{} frees {}, which {}", name_lane(warp, lane), describe(warp, address, {}),
                       twice ? "was already freed" : "malloc in a kernel did not return"),
           "Exactly one thread must free each block that malloc or new gave a kernel.");
}

void Problems::report_overflow(const Problem& problem) {
  const std::string thread = name_lane(problem.warp, problem.lane);
  const auto got = static_cast<std::int64_t>(problem.value);
  std::string message;
  if (problem.kind == Problem::kOverflowedAddress) {
    const DeviceMemory& memory = *log_.core().memory;
    const Allocation& buffer = *memory.find(problem.meant);
    const auto element_bytes = std::max<std::int64_t>(buffer.element.size, 1);
    message =
        fmt::format("{} should reach {}, but its 32-bit index has overflowed to {}", thread,
                    memory.describe(buffer, problem.meant),
                    with_commas(static_cast<std::int64_t>(got - buffer.begin) / element_bytes));
  } else {
    message = fmt::format(
        "{} takes the wrong branch: a 32-bit value that should be {} has overflowed to {}", thread,
        with_commas(static_cast<std::int64_t>(problem.meant)), with_commas(got));
  }
  log_.add("overflow", line_of(problem.warp, problem.instruction), std::move(message),
           "An int overflows at 2^31, and an unsigned at 2^32. So does blockIdx.x * blockDim.x, "
           "whatever type you store it in. Use std::size_t, and convert before you multiply.");
}

}  // namespace warplab::emulator
