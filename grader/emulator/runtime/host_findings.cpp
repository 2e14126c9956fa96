#include "emulator/runtime/host_findings.hpp"

#include <fmt/core.h>

#include <cstring>

#include "emulator/memory/wording.hpp"

namespace warplab::emulator {
namespace {

constexpr std::string_view kOverrunCause =
    "The host buffer is smaller than the count or the index. malloc and copies count bytes; "
    "arrays, new[] and std::vector count elements.";

const char* verb_of(const host::Touch& touch) { return touch.writes != 0 ? "writes" : "reads"; }

}  // namespace

std::optional<Finding> explain_touch(Runtime& runtime, const host::Touch& touch) {
  const Use use{
      touch.writes != 0 ? Use::kWrite : Use::kRead, {}, {{touch.range.begin, touch.range.size}}};
  const std::optional<Conflict> conflict = runtime.context.order.conflict_with_host(use);
  if (!conflict) return {};
  const SourceLine queued_at = runtime.sites.line_of(conflict->earlier->site);
  const bool is_source = conflict->earlier_use->kind == Use::kRead;
  return Finding{
      .kind = "race",
      .message =
          fmt::format("host code {} {}, while {} from line {} may still be {} it", verb_of(touch),
                      runtime.describe(conflict->address), conflict->earlier->name, queued_at.line,
                      is_source ? "reading" : "writing"),
      .cause =
          "Launches and asynchronous copies return at once. Wait for the stream that they are in, "
          "for an event recorded after them, or with cudaDeviceSynchronize.",
      .other = queued_at};
}

std::optional<Finding> explain_overrun(Runtime& runtime, const host::Touch& touch,
                                       const host::HostBuffer& buffer, std::string_view who) {
  const Window range{touch.range.begin, touch.range.size};
  const std::string action = fmt::format("{} {}", who, verb_of(touch));
  if (kDeviceWindow.holds(range.base))
    return runtime.memory().check_range(range.base, range.size, action);
  std::optional<std::string> place = runtime.given.describe_overrun(range);
  if (!place && buffer.kind == host::HostBuffer::kFreed) {
    return Finding{
        .kind = "use-after-free",
        .message = fmt::format("{} uses a {}-byte host buffer that was freed", who,
                               with_commas(static_cast<std::int64_t>(buffer.range.size))),
        .cause =
            "It went to free or delete before its last use, or its std::vector has grown or gone."};
  }
  if (!place && buffer.kind == host::HostBuffer::kUnknown) place = "outside any host buffer";
  if (!place && buffer.kind != host::HostBuffer::kNone) {
    const Window whole{buffer.range.begin, buffer.range.size};
    const auto offset =
        static_cast<std::int64_t>(whole.holds(range.base) ? whole.size : range.base - whole.base);
    const std::string name(buffer.name.data(), ::strnlen(buffer.name.data(), buffer.name.size()));
    place = describe_element(offset, whole.size, {},
                             buffer.kind == host::HostBuffer::kHeap ? "host buffer" : "host array",
                             name == "<unknown>" ? "" : name);
  }
  if (!place) return {};
  return Finding{.kind = "out-of-bounds",
                 .message = action + " " + *place,
                 .cause = std::string(kOverrunCause)};
}

std::optional<Finding> explain_fault(Runtime& runtime, Address address) {
  constexpr Address kHeaderBytes = 16;  // where free and delete look for the size of a block
  const DeviceMemory& memory = runtime.memory();
  if (!kDeviceWindow.holds(address))
    return explain_overrun(runtime, {{address, 1}}, {}, "host code");
  const Allocation* allocation = memory.nearest(address);
  if (allocation != nullptr && allocation->base - address - 1 < kHeaderBytes) {
    return Finding{
        .kind = "host-pointer",
        .message =
            "host code frees CUDA memory as if it came from malloc or new, or reads just before it",
        .cause =
            "What cudaMalloc and cudaMallocManaged returned goes to cudaFree, and pinned memory to "
            "cudaFreeHost."};
  }
  if (allocation != nullptr && host_can_access(allocation->kind))
    return memory.check_range(address, 1, "host code touches");
  return Finding{
      .kind = "host-pointer",
      .message = "host code follows a device pointer" +
                 (allocation != nullptr ? " to " + memory.describe(*allocation, address) : ""),
      .cause =
          "Only kernels can use what cudaMalloc returned: copy it with cudaMemcpy first, and "
          "release it with cudaFree."};
}

}  // namespace warplab::emulator
