// Dynamic parallelism. A kernel cannot wait for the kernels that it launches, so they are only
// listed here, and run after it.
#include <algorithm>

#include "emulator/instructions/caller.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kParameterBufferBytes = 4096;
constexpr u64 kTailStream = 3;  // cudaStreamTailLaunch
constexpr u64 kMadeHandle = 0x100;
constexpr u64 kInvalidValue = 1;
constexpr u64 kOutOfMemory = 2;

std::array<u32, 3> shape_in(const Caller& caller, std::size_t index) {
  std::array<u32, 3> shape{};
  if (index < caller.call.arguments.size() && caller.call.arguments[index].size >= sizeof shape)
    std::memcpy(shape.data(), caller.bytes_of(caller.call.arguments[index]), sizeof shape);
  return shape;
}

// The kernel then stores the arguments in the buffer.
u64 prepare_launch(const Caller& caller) {
  Core& core = *caller.warp.core;
  const Address buffer = core.memory->allocate(MemoryKind::kDevice, kParameterBufferBytes);
  const u32 line = caller.instruction.line;
  core.prepared_children[buffer] = {
      caller.argument(0), shape_in(caller, 1), shape_in(caller, 2),
      static_cast<u32>(caller.argument(3)),
      line != 0 ? core.program->lines[line] : core.launch->launched_at};
  return buffer;
}

u64 launch_child(const Caller& caller) {
  Core& core = *caller.warp.core;
  const auto prepared = core.prepared_children.extract(caller.argument(0));
  const Allocation* buffer = core.memory->find(caller.argument(0));
  if (prepared.empty() || buffer == nullptr) return kInvalidValue;
  ChildLaunch& child = core.result.children.emplace_back(std::move(prepared.mapped()));
  child.is_tail = caller.argument(1) == kTailStream;
  std::size_t size = kParameterBufferBytes;
  while (size > 0 && buffer->data[size - 1] == std::byte{}) --size;
  child.parameters.assign(buffer->data, buffer->data + size);
  core.regions.forget(*buffer);
  core.memory->release(buffer->base);
  return 0;
}

// To where the first argument points. Returns the call's status.
u64 give_result(const Caller& caller, u64 value) {
  Region scratch;
  const Address place = caller.argument(0);
  const Region* region = find_region(caller.warp, place, sizeof value, scratch);
  if (region == nullptr || region->read_only || region->stand_in != nullptr) return kInvalidValue;
  std::memcpy(region->bytes_at(place, caller.lane), &value, sizeof value);
  caller.warp.core->tell(BuiltinWrote{*region, caller.lane, place, sizeof value});
  return 0;
}

// Children run in the order of their launches, which every stream and event allows.
u64 make_handle(const Caller& caller) { return give_result(caller, kMadeHandle); }

u64 allocate_with_status(const Caller& caller) {
  const Address memory = allocate_on_heap(caller, caller.argument(1));
  return memory != 0 ? give_result(caller, memory) : kOutOfMemory;
}

// A graph's conditional handle is the address of its value.
u64 set_condition(const Caller& caller) {
  return give_result(caller, static_cast<u32>(caller.argument(1)));
}

// A launch that a card would refuse is a finding instead.
u64 succeed(const Caller&) { return 0; }

}  // namespace

Builtin launching_builtin(std::string_view name) {
  if (name == "cudaGraphSetConditional") return set_condition;
  constexpr std::string_view kPrefix = "__cudaCDP2";
  if (!name.starts_with(kPrefix)) return nullptr;
  name.remove_prefix(kPrefix.size());
  if (name == "GetParameterBufferV2") return prepare_launch;
  if (name == "LaunchDeviceV2") return launch_child;
  if (name == "Malloc") return allocate_with_status;
  if (name == "Free") return free_on_heap;
  if (name == "StreamCreateWithFlags" || name == "EventCreateWithFlags") return make_handle;
  constexpr std::string_view kWithNoEffect[] = {"StreamDestroy", "StreamWaitEvent",
                                                "EventRecord",   "EventDestroy",
                                                "GetLastError",  "PeekAtLastError"};
  return std::ranges::contains(kWithNoEffect, name) ? succeed : nullptr;
}

}  // namespace warplab::emulator
