#include "emulator/checks/unset.hpp"

#include "emulator/execution/request.hpp"

namespace warplab::emulator {
namespace {

LaneMask tainted_lanes(Warp& warp, const Operand& operand) {
  return operand.is_register() ? taint_of(warp, operand).lanes & warp.active : 0;
}

const Taint* lane_taint(Warp& warp, const Operand& operand, unsigned lane) {
  return operand.is_register() ? taint_of(warp, operand).get(lane) : nullptr;
}

// Whether a set operand decides the result alone, as 0 does for `and`.
bool is_decided(Warp& warp, const Instruction& instruction, unsigned lane) {
  for (const Operand& operand : {instruction.in[0], instruction.in[1]}) {
    if (lane_taint(warp, operand, lane) != nullptr) continue;
    if ((warp.value(operand, lane) != 0) == (instruction.flow == Flow::kOr)) return true;
  }
  return false;
}

std::optional<Taint> result_taint(Warp& warp, const Instruction& instruction, unsigned lane) {
  const Flow flow = instruction.flow;
  if (flow == Flow::kSelect && lane_taint(warp, instruction.in[2], lane) == nullptr) {
    const Operand& chosen = instruction.in[warp.value(instruction.in[2], lane) != 0 ? 0 : 1];
    const Taint* taint = lane_taint(warp, chosen, lane);
    return taint != nullptr ? std::optional(*taint) : std::nullopt;
  }
  if ((flow == Flow::kAnd || flow == Flow::kOr) && is_decided(warp, instruction, lane)) return {};
  std::optional<Taint> worst;
  bool partly_set = false;
  for (const Operand& operand : instruction.in) {
    const Taint* taint = lane_taint(warp, operand, lane);
    if (taint == nullptr && operand && (operand.is_register() || flow == Flow::kPack))
      partly_set = true;
    if (taint != nullptr && (!worst || taint->level > worst->level)) worst = *taint;
  }
  if (!worst || flow == Flow::kCopy) return worst;
  const bool only_moved = flow == Flow::kPack ? worst->level != Taint::kUsed
                                              : worst->level == Taint::kPadding &&
                                                    (flow == Flow::kBits || flow == Flow::kAnd);
  if (only_moved) return partly_set ? std::nullopt : worst;
  worst->level = Taint::kUsed;
  return worst;
}

bool is_unset(const ByteMask* set, std::size_t offset, std::size_t size) {
  const ByteMask* marks = set + offset / kWordBytes;
  return std::none_of(marks, marks + words_in(size),
                      [&](ByteMask mark) { return (mark & bytes_of(offset, size)) != 0; });
}

Taint new_taint(Warp& warp, const Request& request, unsigned lane, std::size_t skipped) {
  const Instruction& load = *request.instruction;
  const Type element = load.access.element;
  const bool may_be_padding = element.is_integer() && (element.bytes < kWordBytes || load.out[1]);
  return {&load, request.address(lane) + skipped, line_of(warp, load),
          static_cast<std::uint16_t>(warp.thread(lane)),
          may_be_padding ? Taint::kPadding : Taint::kCopied};
}

Taint loaded_taint(Warp& warp, const Request& request, unsigned lane, std::size_t skipped) {
  const Instruction& load = *request.instruction;
  Taint taint = new_taint(warp, request, lane, skipped);
  if (request.region->space != Space::kShared) return taint;
  const auto& stored = warp.block->shared_taints;
  const auto found = stored.find((request.offset(lane) + skipped) / kWordBytes);
  if (found != stored.end()) return found->second;
  // A whole number from shared memory that was never written is no gap in a struct.
  if (!load.in_library && !load.out[1] && taint.level == Taint::kCopied &&
      (load.access.element.kind == Type::kFloat || load.access.width == kWordBytes)) {
    taint.level = Taint::kUsed;
  }
  return taint;
}

void report_first(Warp& warp, const Instruction& use, const Operand& operand, LaneMask lanes,
                  std::string_view how) {
  lanes &= tainted_lanes(warp, operand);
  if (lanes != 0) report_unset(warp, taint_of(warp, operand).of[first_lane(lanes)], use, how);
}

}  // namespace

RegisterTaint& taint_of(Warp& warp, const Operand& operand) {
  std::vector<RegisterTaint>& taints = warp.frame->register_taints;
  if (taints.size() < warp.frame->function->rows) taints.resize(warp.frame->function->rows);
  return taints[operand.offset / sizeof(Row)];
}

void pass_taint(Warp& warp, const Instruction& instruction) {
  if (instruction.flow == Flow::kOwn) return;
  LaneMask affected = 0;
  if (instruction.flow == Flow::kMemory) {
    report_first(warp, instruction, instruction.in[0], warp.active, "forms an address from it");
  } else {
    for (const Operand& operand : instruction.in) affected |= tainted_lanes(warp, operand);
  }
  warp.block->work += 1 + 2 * std::popcount(affected);
  for (const Operand& result : instruction.out) {
    if (!result) break;
    RegisterTaint& taints = taint_of(warp, result);
    for_each_lane(affected, [&](unsigned lane) {
      const std::optional<Taint> taint = result_taint(warp, instruction, lane);
      taints.set(lane, taint ? &*taint : nullptr);
    });
    taints.lanes &= ~warp.active | affected;
  }
}

void check_decision(Warp& warp, const Instruction& instruction, const Operand& operand) {
  // Libraries compare the unset ends of partly filled tiles, and discard the outcome.
  if (instruction.in_library) return;
  report_first(warp, instruction, operand, warp.active, "branches on it");
}

void offer_taint(Warp& warp, const Instruction& collective) {
  for_each_lane(warp.active, [&](unsigned lane) {
    warp.exchange.taint.set(lane, lane_taint(warp, collective.in[1], lane));
  });
}

void taint_loaded(Warp& warp, const Request& request) {
  const Instruction& load = *request.instruction;
  const Region& region = *request.region;
  const std::size_t size = load.access.element.bytes;
  warp.block->work += std::popcount(request.lanes);
  for (std::size_t i = 0; i < load.access.width / size; ++i) {
    RegisterTaint& taints = taint_of(warp, load.out[i]);
    for_each_lane(request.lanes, [&](unsigned lane) {
      const std::size_t offset = request.offset(lane) + i * size;
      if (region.frame != nullptr) {
        taints.set(lane, local_taint(*region.frame, region.frame->local_offset(lane, offset)));
      } else if (is_unset(region.set, offset, size)) {
        const Taint taint = loaded_taint(warp, request, lane, i * size);
        taints.set(lane, &taint);
        warp.tainted = true;
      }
    });
  }
}

void taint_stored(Warp& warp, const Request& request) {
  const Instruction& store = *request.instruction;
  const Region& region = *request.region;
  const std::size_t size = store.access.element.bytes;
  for (std::size_t i = 0; i < store.access.width / size; ++i) {
    const Operand& value = store.in[1 + i];
    const LaneMask lanes = region.frame != nullptr ? kAllLanes : tainted_lanes(warp, value);
    for_each_lane(request.lanes & lanes, [&](unsigned lane) {
      const std::size_t offset = request.offset(lane) + i * size;
      const Taint* taint = lane_taint(warp, value, lane);
      if (region.frame != nullptr) {
        return set_local_taint(*region.frame, region.frame->local_offset(lane, offset), size,
                               taint);
      }
      if (region.space == Space::kGlobal && taint->level == Taint::kUsed) {
        return report_unset(warp, *taint, store, "stores the result");
      }
      if (region.set != nullptr) mark_bytes(region.set, offset, size, false);
      if (region.space != Space::kShared) return;
      for (std::size_t word = 0; word < words_in(size); ++word) {
        warp.block->shared_taints[offset / kWordBytes + word] = *taint;
      }
    });
  }
}

void check_atomic_operands(Warp& warp, const Request& request) {
  const Instruction& atomic = *request.instruction;
  for (const Operand& operand : {atomic.in[1], atomic.in[2]}) {
    report_first(warp, atomic, operand, request.lanes, "passes it to an atomic");
  }
}

void update_unset(Warp& warp, const Request& request, unsigned lane) {
  const Instruction& atomic = *request.instruction;
  if (request.region->space == Space::kGlobal) warp.worker->require_order();
  const Taint taint = new_taint(warp, request, lane, 0);
  if (!atomic.access.replaces) {
    report_unset(warp, taint, atomic, "");
  } else if (atomic.out[0]) {
    taint_of(warp, atomic.out[0]).set(lane, &taint);
    warp.tainted = true;
  }
  mark_bytes(request.region->set, request.offset(lane), atomic.access.width, true);
}

const Taint* local_taint(const Frame& frame, std::uint32_t offset) {
  const auto found = frame.local_taints.find(offset);
  return found != frame.local_taints.end() ? &found->second : nullptr;
}

void set_local_taint(Frame& frame, std::uint32_t offset, std::uint32_t size, const Taint* taint) {
  auto& taints = frame.local_taints;
  taints.erase(taints.lower_bound(offset), taints.lower_bound(offset + size));
  if (taint != nullptr && (size >= kWordBytes || taint->level != Taint::kPadding))
    taints[offset] = *taint;
}

void copy_local_taints(const Frame& from, std::uint32_t source, Frame& to, std::uint32_t target,
                       std::uint32_t size) {
  set_local_taint(to, target, size, nullptr);
  const auto end = from.local_taints.lower_bound(source + size);
  for (auto entry = from.local_taints.lower_bound(source); entry != end; ++entry) {
    to.local_taints[entry->first - source + target] = entry->second;
  }
}

}  // namespace warplab::emulator
