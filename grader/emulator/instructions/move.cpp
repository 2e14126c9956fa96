#include "emulator/execution/core.hpp"
#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {
namespace {

Type part_of(Decoder& d, std::size_t parts) {
  d.require((parts == 2 || parts == 4) && d.type().bytes >= parts);
  return {Type::kUnsigned, static_cast<u8>(d.type().bytes / parts)};
}

void pack(Decoder& d, const std::vector<ptx::Value>& parts) {
  const Type part = part_of(d, parts.size());
  std::array<Operand, 4> in;
  for (std::size_t i = 0; i < parts.size(); ++i) in[i] = d.source(parts[i], part);
  const Operation join = d.for_type<u8, u16, u32>(part, [&]<class T>(T) {
    constexpr unsigned kBits = 8 * sizeof(T);
    using Two = std::conditional_t<sizeof(T) == 4, u64, u32>;
    using Four = std::conditional_t<sizeof(T) == 1, u32, u64>;
    if constexpr (sizeof(T) < 4) {
      if (parts.size() == 4) {
        return lane_by_lane(
            [](T a, T b, T c, T e) { return ((Four{e} << kBits | c) << kBits | b) << kBits | a; });
      }
    }
    return lanewise([](T a, T b) { return Two{b} << kBits | a; });
  });
  d.finish_with(d.apply(join, {in[0], in[1], in[2], in[3]}, Flow::kJoin), d.type());
}

void unpack(Decoder& d, const std::vector<ptx::Value>& parts) {
  const Type part = part_of(d, parts.size());
  const Operand whole = d.builder.new_register(d.type().bytes);
  d.copy(whole, d.source(1, d.type()));
  const Operation shift = d.for_width(
      []<class T>(T) { return lanewise([](T a, u32 bits) -> u32 { return a >> bits; }); });
  for (std::size_t i = 0; i < parts.size(); ++i) {
    d.emit(shift.handler, {d.result(parts[i], part)}, {whole, d.constant(8 * part.bytes * i)},
           Flow::kCopy);
  }
}

// Only shared addresses differ from generic ones.
void convert_address(Decoder& d) {
  constexpr Type kAddress = kTypeOf<u64>;
  const bool to_space = d.has("to");
  Operand address = d.source(1, kAddress);
  if (d.space() == Space::kShared) {
    const Operation move =
        to_space ? lanewise([](u64 a) { return a - kSharedWindow.base; })
                 : lanewise([](u64 a) { return static_cast<u32>(a) + kSharedWindow.base; });
    address = d.apply(move, {address}, Flow::kCopy);
  }
  d.finish_with(address, kAddress);
}

Space window_of(Address address) {
  if (kSharedWindow.holds(address)) return Space::kShared;
  if (kLocalWindow.holds(address)) return Space::kLocal;
  return kParameterWindow.holds(address) ? Space::kParameter : Space::kGlobal;
}

void is_in_space(Warp& warp, const Instruction& instruction) {
  for_each_lane(warp.active, [&](unsigned lane) {
    const Address address = warp.value(instruction.in[0], lane);
    const Allocation* allocation = warp.core->memory->find(address);
    const bool constant = allocation != nullptr && allocation->kind == MemoryKind::kConstant;
    const Space space = constant ? Space::kConstant : window_of(address);
    warp.set_value(instruction.out[0], lane, space == static_cast<Space>(instruction.mode) ? 1 : 0);
  });
}

}  // namespace

void add_move_instructions(InstructionTable& table) {
  table["mov"] = [](Decoder& d) {
    if (!d.operand(0).items.empty()) return unpack(d, d.operand(0).items);
    if (!d.operand(1).items.empty()) return pack(d, d.operand(1).items);
    d.finish_with(d.source(1, d.type()), d.type());
  };
  table["cvta"] = convert_address;
  table["isspacep"] = [](Decoder& d) {
    d.compute({is_in_space, kTypeOf<bool>, {kTypeOf<u64>}, 1}).mode = static_cast<u32>(d.space());
  };
}

}  // namespace warplab::emulator
