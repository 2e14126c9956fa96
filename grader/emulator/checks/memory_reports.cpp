#include <fmt/core.h>

#include "emulator/checks/finding_log.hpp"
#include "emulator/checks/reports.hpp"
#include "emulator/execution/request.hpp"
#include "emulator/memory/wording.hpp"

namespace warplab::emulator {
namespace {

// A card maps memory in pieces of this size, and notices only accesses outside them.
constexpr Address kUnnoticedDistance = Address{2} << 20;
constexpr Address kNullReach = Address{1} << 20;

std::string_view verb_for(const Access& access) {
  if (access.kind == Access::kAtomic) return "atomically updates";
  return access.kind == Access::kStore ? "writes" : "reads";
}

ElementType element_of(const Access& access) {
  const Type type = access.element;
  if (type.kind == Type::kFloat) return {type.bytes == 4 ? "float" : "double", type.bytes};
  if (type.bytes == 2) return {"short", 2};
  if (type.bytes >= 4) return {type.bytes == 4 ? "int" : "long", type.bytes};
  return {};
}

std::string describe(Warp& warp, Address address, const Access& access) {
  Region scratch;
  const Region* region = find_private_region(warp, address, scratch);
  if (region == nullptr) {
    const DeviceMemory& memory = *warp.worker->memory;
    const Allocation* allocation = memory.nearest(address);
    return allocation != nullptr ? memory.describe(*allocation, address, element_of(access))
                                 : fmt::format("address {:#x}", address);
  }
  std::string noun = region->space == Space::kLocal ? "local array" : "parameter list";
  std::string name;
  if (region->space == Space::kShared) {
    noun = region == warp.block->shared.data() ? "dynamic shared array" : "shared array";
    name = region->variable->name;
  }
  return describe_element(static_cast<std::int64_t>(address - region->begin), region->size,
                          element_of(access), noun, name);
}

struct Diagnosis {
  std::string_view kind = "out-of-bounds";
  std::string_view remark;
  std::string_view cause;
  bool fatal = true;
  HostSite freed_at = 0;
};

bool is_far(Address address, Address begin, std::size_t size) {
  return address - (begin - kUnnoticedDistance) > size + 2 * kUnnoticedDistance;
}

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
  const Allocation* allocation =
      region == nullptr ? warp.worker->memory->nearest(address) : nullptr;
  if (region != nullptr ? region->holds(address, access.width)
                        : allocation != nullptr && allocation->in_bounds(address, access.width)) {
    return {.remark = ", which this kind of access cannot reach",
            .cause =
                "Kernels cannot write constant memory, and a pointer to shared or local "
                "memory is good only in its own block or thread."};
  }
  if (region != nullptr) return {.cause = overrun_cause(warp, *region), .fatal = false};
  if (allocation != nullptr && !allocation->live) {
    return {"use-after-free", ", which was freed",
            "The memory was freed before its last use, or an old pointer to it was kept.",
            is_far(address, allocation->base, allocation->size), allocation->freed_at};
  }
  if (allocation != nullptr) {
    return {
        .cause = address < allocation->begin
                     ? "The index is negative: a neighbour of the first element is not guarded, "
                       "or an int has overflowed."
                     : "The index is not checked against the length, so the last block runs past "
                       "the end; or the size was given in elements, not bytes.",
        .fatal = is_far(address, allocation->base, allocation->size)};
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

std::string_view race_cause(const Warp& warp, const Access& earlier, const Access& later,
                            unsigned thread, std::uint64_t block) {
  if (block != warp.block->index) {
    return "Blocks run in any order: give each its own elements, use atomics, or put "
           "__threadfence() between the data and the flag that announces it.";
  }
  if (earlier.kind == Access::kStore && later.kind == Access::kStore) {
    return "Several threads store different values in one place: check the index, or use an "
           "atomic.";
  }
  return thread / kLanes == warp.index
             ? "Lanes of a warp need not run in step: put __syncthreads() or __syncwarp() between "
               "the two accesses, or use an atomic if all update one place."
             : "A __syncthreads() is missing between the two accesses, or the update should be an "
               "atomic.";
}

[[noreturn]] void report_overflow(Warp& warp, const Instruction& check, std::string message) {
  add_finding(warp, "overflow", line_of(warp, check), std::move(message),
              "An int overflows at 2^31, and an unsigned at 2^32. So does blockIdx.x * blockDim.x, "
              "whatever type you store it in. Use std::size_t, and convert before you multiply.");
  throw Stop{Fault::kIllegalAddress};
}

}  // namespace

void report_overflowed_address(Warp& warp, const Instruction& check, unsigned lane,
                               const Allocation& buffer, Address meant, Address got) {
  const auto element_bytes = std::max<std::int64_t>(buffer.element.size, 1);
  report_overflow(
      warp, check,
      fmt::format("{} should reach {}, but its 32-bit index has overflowed to {}",
                  name_lane(warp, lane), warp.worker->memory->describe(buffer, meant),
                  with_commas(static_cast<std::int64_t>(got - buffer.begin) / element_bytes)));
}

void report_overflowed_bound(Warp& warp, const Instruction& check, unsigned lane,
                             std::int64_t meant, std::int64_t got) {
  report_overflow(warp, check,
                  fmt::format("{} takes the wrong branch: a 32-bit value that should be {} has "
                              "overflowed to {}",
                              name_lane(warp, lane), with_commas(meant), with_commas(got)));
}

void report_stray(Warp& warp, const Instruction& instruction, unsigned lane, Address address) {
  const Access& access = instruction.access;
  const Diagnosis diagnosis = diagnose(warp, access, address);
  const std::uint32_t line = line_of(warp, instruction);
  if (is_news(warp, diagnosis.kind, line)) {
    const std::string extent =
        access.width > access.element.bytes ? fmt::format("{} bytes from ", access.width) : "";
    add_finding(warp, diagnosis.kind, line,
                fmt::format("{} {} {}{}{}", name_lane(warp, lane), verb_for(access), extent,
                            describe(warp, address, access), diagnosis.remark),
                diagnosis.cause)
        .other = warp.worker->memory->line_of(diagnosis.freed_at);
  }
  if (diagnosis.fatal) throw Stop{Fault::kIllegalAddress};
}

void report_misaligned(Warp& warp, const Instruction& instruction, unsigned lane, Address address) {
  const Access& access = instruction.access;
  const Access as_bytes{.element = {Type::kUnsigned, 1}};
  add_finding(
      warp, "misaligned", line_of(warp, instruction),
      fmt::format("{} {} {} bytes from {}, whose address is no multiple of {}",
                  name_lane(warp, lane), verb_for(access), access.width,
                  describe(warp, address, address % access.element.bytes == 0 ? access : as_bytes),
                  access.width),
      "A pointer was cast to a wider type, such as float4, without checking its alignment.");
  throw Stop{Fault::kMisalignedAddress};
}

void report_race(Warp& warp, const Request& request, unsigned lane, Record earlier,
                 const Instruction& first) {
  const Worker& worker = *warp.worker;
  const Instruction& later = *request.instruction;
  const std::uint32_t line = line_of(warp, later);
  if (!is_news(warp, "race", line, first.line)) return;
  const std::uint64_t block = worker.history.block_at(record::clock_of(earlier));
  unsigned thread = record::thread_of(earlier);
  const bool is_self = block == warp.block->index && thread == warp.thread(lane);
  const SourceLine& other = source_line(worker, first.line);
  add_finding(warp, "race", line,
              fmt::format("{} {} {}, and {} {} it at line {}, with nothing to order them",
                          name_lane(warp, lane), verb_for(later.access),
                          describe(warp, request.address(lane), later.access),
                          is_self ? "another thread" : name_thread(worker, thread, block),
                          verb_for(first.access), other.line),
              race_cause(warp, first.access, later.access, thread, block))
      .other = other;
}

void report_unset(Warp& warp, const Taint& taint, const Instruction& use, std::string_view how) {
  if (!is_news(warp, "uninitialized", taint.line)) return;
  const Access& access = taint.load->access;
  const SourceLine& used_at = source_line(*warp.worker, line_of(warp, use));
  Finding& finding = add_finding(
      warp, "uninitialized", taint.line,
      fmt::format("{} {} {}, which was never set{}",
                  name_thread(*warp.worker, taint.thread, warp.block->index), verb_for(access),
                  describe(warp, taint.address, access),
                  how.empty() ? "" : fmt::format(", and line {} {}", used_at.line, how)),
      kSharedWindow.holds(taint.address)
          ? "Shared memory starts with garbage: threads with no input must still store a value, "
            "such as 0, before the barrier."
          : "cudaMalloc does not clear memory: a copy or cudaMemset is missing or too short, or "
            "an earlier kernel skipped these elements.");
  if (line_of(warp, use) != taint.line) finding.other = used_at;
}

void report_bad_free(Warp& warp, const Instruction& instruction, unsigned lane, Address address) {
  const Allocation* allocation = warp.worker->memory->find(address);
  const bool twice = allocation != nullptr && !allocation->live;
  const std::string_view kind = twice ? "use-after-free" : "api-error";
  if (!is_news(warp, kind, line_of(warp, instruction))) return;
  add_finding(
      warp, kind, line_of(warp, instruction),
      fmt::format("{} frees {}, which {}", name_lane(warp, lane), describe(warp, address, {}),
                  twice ? "was already freed" : "malloc in a kernel did not return"),
      "Exactly one thread must free each block that malloc or new gave a kernel.");
}

}  // namespace warplab::emulator
