#include <algorithm>

#include "emulator/execution/core.hpp"
#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {
namespace {

// Instruction::immediate is the axis.
using Reader = u64 (*)(Warp& warp, unsigned axis);

template <class T>
void broadcast(Warp& warp, const Instruction& instruction) {
  const auto value = static_cast<T>(instruction.helper_as<Reader>()(warp, instruction.immediate));
  write_lanes<T>(warp, instruction, [&](unsigned) { return value; });
}

void read_thread_position(Warp& warp, const Instruction& instruction) {
  const u32* positions = warp.core->thread_positions[instruction.immediate].data() + warp.thread(0);
  write_lanes<u32>(warp, instruction, [&](unsigned lane) { return positions[lane]; });
}

// Where no observer knows better, time is work done. It speeds up for a loop that watches it.
u64 read_clock(Warp& warp, unsigned) {
  constexpr u64 kCyclesPerWork = 4;
  Block& block = *warp.block;
  block.skipped_cycles += 1 + block.skipped_cycles / 4096;
  return block.work * kCyclesPerWork + block.skipped_cycles;
}

template <class T>
void read_cycles(Warp& warp, const Instruction& instruction) {
  u64 cycles = read_clock(warp, 0);
  warp.core->tell(ClockRead{warp, instruction, cycles});
  write_lanes<T>(warp, instruction, [&](unsigned) { return static_cast<T>(cycles); });
}

struct Uniform {
  std::string_view name;
  unsigned bytes;
  Reader read;
};

constexpr Uniform kUniforms[] = {
    {"%ntid", 4, [](Warp& warp, unsigned axis) -> u64 { return warp.core->launch->block[axis]; }},
    {"%ctaid", 4, [](Warp& warp, unsigned axis) -> u64 { return warp.block->position[axis]; }},
    {"%nctaid", 4, [](Warp& warp, unsigned axis) -> u64 { return warp.core->launch->grid[axis]; }},
    {"%warpid", 4, [](Warp& warp, unsigned) -> u64 { return warp.index; }},
    {"%nwarpid", 4,
     [](Warp&, unsigned) -> u64 { return estimate::emulated_card().resident_threads / kLanes; }},
    {"%smid", 4,
     [](Warp& warp, unsigned) -> u64 {
       return warp.block->index % estimate::emulated_card().multiprocessors;
     }},
    {"%nsmid", 4, [](Warp&, unsigned) -> u64 { return estimate::emulated_card().multiprocessors; }},
    {"%gridid", 8, [](Warp&, unsigned) -> u64 { return 1; }},
    {"WARP_SZ", 4, [](Warp&, unsigned) -> u64 { return kLanes; }},
    {"%globaltimer", 8, read_clock},
    {"%globaltimer_lo", 4, read_clock},
    {"%envreg1", 4, [](Warp& warp, unsigned) -> u64 { return warp.core->grid_barrier >> 32; }},
    {"%envreg2", 4, [](Warp& warp, unsigned) -> u64 { return warp.core->grid_barrier; }},
    {"%dynamic_smem_size", 4,
     [](Warp& warp, unsigned) -> u64 { return warp.core->launch->dynamic_shared_bytes; }},
    {"%total_smem_size", 4,
     [](Warp& warp, unsigned) -> u64 {
       return warp.core->program->shared[0].offset + warp.core->launch->dynamic_shared_bytes;
     }},
};

constexpr std::pair<std::string_view, u32 (*)(unsigned lane)> kByLane[] = {
    {"%laneid", [](unsigned lane) { return lane; }},
    {"%lanemask_eq", [](unsigned lane) { return kLaneBit[lane]; }},
    {"%lanemask_lt", [](unsigned lane) { return lowest_lanes(lane); }},
    {"%lanemask_le", [](unsigned lane) { return lowest_lanes(lane + 1); }},
    {"%lanemask_ge", [](unsigned lane) { return ~lowest_lanes(lane); }},
    {"%lanemask_gt", [](unsigned lane) { return ~lowest_lanes(lane + 1); }},
};

}  // namespace

Operand read_special_register(Decoder& decoder, std::string_view name) {
  unsigned axis = 0;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    axis = name.back() - 'x';
    name.remove_suffix(2);
  }
  const auto read_with = [&](Handler handler, unsigned bytes) {
    const Operand value = decoder.builder.new_register(bytes);
    decoder.emit(handler, {value}, {}).immediate = axis;
    return value;
  };
  if (name == "%reserved_smem_offset_1") {
    return decoder.constant(decoder.builder.owner().reserved_shared_address());
  }
  if (name == "%tid") return read_with(vectorized<read_thread_position>(), 4);
  if (name == "%clock" || name == "%clock64") {
    const Operand value =
        name == "%clock" ? read_with(read_cycles<u32>, 4) : read_with(read_cycles<u64>, 8);
    decoder.last().reads_clock = true;
    return value;
  }
  for (const Uniform& uniform : kUniforms) {
    if (uniform.name != name) continue;
    const Operand value = read_with(
        uniform.bytes == 8 ? broadcast<u64> : vectorized<broadcast<u32>>(), uniform.bytes);
    decoder.last().set_helper(uniform.read);
    return value;
  }
  for (const auto& [known, value_of] : kByLane) {
    if (known == name) return decoder.constant_by_lane(value_of);
  }
  if (name.starts_with('%')) throw Refusal{std::string("the special register ").append(name)};
  return {};
}

}  // namespace warplab::emulator
