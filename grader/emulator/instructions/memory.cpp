#include "emulator/instructions/memory.hpp"

#include <algorithm>
#include <cstring>

#include "emulator/execution/core.hpp"

namespace warplab::emulator {
namespace {

constexpr u64 kFenceWork = 64;

// Parameters that a statement names need no checks: their bounds are known when it is decoded.
template <class T>
void load_kernel_parameter(Warp& warp, const Instruction& instruction) {
  T value;
  std::memcpy(&value, warp.core->parameters.data + instruction.immediate, sizeof value);
  write_lanes<Held<T>>(warp, instruction, [&](unsigned) { return +value; });
}

template <class T>
void load_call_parameter(Warp& warp, const Instruction& instruction) {
  Frame& frame = *warp.frame;
  for_each_lane(warp.active, [&](unsigned lane) {
    const u32 offset = frame.local_offset(lane, instruction.immediate);
    T value;
    std::memcpy(&value, frame.locals() + offset, sizeof value);
    warp.at<Held<T>>(instruction.out[0])[lane] = static_cast<Held<T>>(+value);
  });
}

template <class T>
void store_call_parameter(Warp& warp, const Instruction& instruction) {
  Frame& frame = *warp.frame;
  const Operand& source = instruction.in[0];
  for_each_lane(warp.active, [&](unsigned lane) {
    const u32 offset = frame.local_offset(lane, instruction.immediate);
    std::memcpy(frame.locals() + offset, &warp.at<Held<T>>(source)[lane], sizeof(T));
  });
}

void transfer_parameter(Decoder& d, const ptx::Value& address, std::span<const ptx::Value> values,
                        bool store) {
  const Type type = d.type();
  const Placed& place = d.builder.place_of(address.index);
  const bool of_kernel = d.builder.is_kernel_parameter(address.index);
  d.require(address.bits <= place.size && values.size() * type.bytes <= place.size - address.bits);
  d.require(!(of_kernel && store));
  const Type stored{type.kind == Type::kSigned && type.bytes < 4 ? Type::kSigned : Type::kUnsigned,
                    type.bytes};
  const Handler handler =
      d.for_type<u8, s8, u16, s16, u32, u64>(stored, [&]<class T>(T) -> Handler {
        if (of_kernel) return vectorized<load_kernel_parameter<T>>();
        return store ? store_call_parameter<T> : load_call_parameter<T>;
      });
  for (std::size_t i = 0; i < values.size(); ++i) {
    Instruction& instruction =
        store ? d.emit(handler, {}, {d.source(values[i], type)}, Flow::kToParameter)
              : d.emit(handler, {d.result(values[i], type)}, {},
                       of_kernel ? Flow::kCompute : Flow::kFromParameter);
    instruction.access.element = stored;
    instruction.immediate = place.offset + address.bits + i * type.bytes;
  }
}

template <bool DeviceWide>
void run_fence(Warp& warp, const Instruction&) {
  warp.core->tell(Fenced{warp, DeviceWide});
  warp.block->work += kFenceWork;
  warp.poll(0);
}

enum class Scope : u8 { kUnstated, kBlock, kDevice, kSystem, kOldDevice };
Scope scope_of(Decoder& d) { return static_cast<Scope>(d.choose({"cta", "gpu", "sys", "gl"}) + 1); }

void load_or_store(Decoder& d, bool store) {
  const ptx::Value& address = d.operand(store ? 0 : 1);
  const ptx::Value& data = d.operand(store ? 1 : 0);
  const std::span<const ptx::Value> values =
      data.items.empty() ? std::span(&data, 1) : std::span(data.items);
  d.require(values.size() == std::size_t{1} << (d.choose({"v2", "v4"}) + 1));
  Access access{store ? Access::kStore : Access::kLoad, d.space(), d.type()};
  if (access.space == Space::kParameter && address.kind == ptx::Value::kVariable) {
    return transfer_parameter(d, address, values, store);
  }
  access.width = values.size() * access.element.bytes;
  d.require(access.width <= kWidestAccess);
  access.read_only = d.has("nc");
  decode_ordering(d, access);
  // Older libraries pass flags with accesses that merely bypass the first-level cache.
  const int cache = d.choose({"cv", "cg", "ca", "cs", "lu", "wb", "wt"});
  access.strong |= cache == 0 || (cache == 1 && d.statement.origin.file == nullptr);
  access.skips_l1 = cache == 1;
  access.observes = access.strong && !store;
  std::array<Operand, 4> operands;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (const unsigned words = access.element.bytes / kWordBytes;
        !store && values.size() > 1 && !d.builder.is_read(values[i])) {
      access.unused_words |= lowest_lanes(words) << i * words;
    }
    operands[i] = store ? d.source(values[i], access.element) : d.result(values[i], access.element);
  }
  emit_access(d, address, access, operands);
}

void commit_copies(Warp& warp, const Instruction&) { warp.core->tell(CopiesCommitted{warp}); }

void await_copies(Warp& warp, const Instruction& instruction) {
  warp.core->tell(CopiesAwaited{warp, instruction.immediate});
}

void await_all_copies(Decoder& d) {
  d.emit(commit_copies, {}, {});
  d.emit(await_copies, {}, {});
}

// An asynchronous copy is done at once, so only observers care about its waits.
void copy_async(Decoder& d) {
  d.require(d.has("async"));
  if (d.has("mbarrier")) {
    await_all_copies(d);
    return arrive_after_copies(d);
  }
  if (d.has("wait_all")) return await_all_copies(d);
  if (const int step = d.choose({"commit_group", "wait_group"}); step >= 0) {
    d.emit(step == 0 ? commit_copies : await_copies, {}, {}).immediate =
        step == 0 ? 0 : d.operand(0).bits;
    return;
  }
  const u64 width = d.operand(2).bits;
  d.require(d.space() == Space::kShared && d.has("global") &&
            (width == 4 || width == 8 || width == 16));
  d.ignore_prefixed({"ca", "cg", "L2::"});
  const u64 copied = d.operand_count() > 3 ? d.operand(3).bits : width;
  d.require(d.operand(d.operand_count() - 1).is_literal() && (copied == width || copied == 0));
  std::array<Operand, 4> words;
  for (u64 i = 0; i < width / 4; ++i)
    words[i] = copied != 0 ? d.builder.new_register(4) : d.constant(0);
  Access access{Access::kLoad, Space::kGlobal, kTypeOf<u32>, static_cast<u8>(width)};
  if (copied != 0) emit_access(d, d.operand(1), access, words);
  access.kind = Access::kStore;
  access.space = Space::kShared;
  access.asynchronous = true;
  emit_access(d, d.operand(0), access, words);
}

}  // namespace

void emit_fence(Decoder& d, bool device_wide) {
  d.emit(device_wide ? run_fence<true> : run_fence<false>, {}, {});
}

void decode_ordering(Decoder& d, Access& access) {
  const Scope scope = scope_of(d);
  const int order = d.choose({"release", "acq_rel", "relaxed", "acquire", "volatile"});
  if (order == 0 || order == 1) emit_fence(d, scope != Scope::kBlock);
  d.has("mmio");
  d.ignore_prefixed({"L1::", "L2::", "weak"});
  access.strong |= order >= 0;
  access.is_volatile = order == 4;
  access.system_wide = access.is_volatile || scope == Scope::kSystem;
}

Instruction& emit_access(Decoder& d, const ptx::Value& address, const Access& access,
                         const std::array<Operand, 4>& values) {
  Instruction& instruction = emit_access(d, d.base_of(address), access, values);
  instruction.immediate = address.bits;
  return instruction;
}

Instruction& emit_access(Decoder& d, const Operand& base, const Access& access,
                         const std::array<Operand, 4>& values) {
  d.require(access.width <= kWidestAccess && (base.bytes == 8 || access.space == Space::kShared));
  Instruction& instruction = d.emit(nullptr, {}, {base}, Flow::kMemory);
  std::copy(values.begin(), values.end(),
            access.kind == Access::kLoad ? instruction.out.begin() : instruction.in.begin() + 1);
  instruction.access = access;
  return instruction;
}

void add_memory_instructions(InstructionTable& table) {
  table["ld"] = table["ldu"] = [](Decoder& d) { load_or_store(d, false); };
  table["st"] = [](Decoder& d) { load_or_store(d, true); };
  table["cp"] = copy_async;
  add_atomic_instructions(table);
  table["membar"] = table["fence"] = [](Decoder& d) {
    d.cost = Cost::kFence;
    d.choose({"sc", "acq_rel", "acquire", "release"});
    emit_fence(d, scope_of(d) != Scope::kBlock);
  };
  for (const char* hint :
       {"prefetch", "prefetchu", "applypriority", "createpolicy", "pmevent", "nop"}) {
    table[hint] = [](Decoder& d) { d.ignore_prefixed({""}); };
  }
}

}  // namespace warplab::emulator
