#include <algorithm>

#include "emulator/observers/unset.hpp"

namespace warplab::emulator {
namespace {

// Past this many in one allocation, a byte that is partly set counts as set.
constexpr std::size_t kMostPartlySetBytes = 1 << 20;

bool is_marked(const ByteMask* marks, std::size_t offset) {
  return (marks[offset / kWordBytes] & bytes_of(offset, 1)) != 0;
}

std::uint8_t byte_of(std::uint64_t bits, std::size_t index) { return bits >> 8 * index; }

std::uint64_t unset_bits_of(const Allocation& allocation, std::size_t offset, unsigned bytes) {
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < bytes; ++i) {
    if (is_marked(allocation.set, offset + i)) continue;
    const auto partly = allocation.unset_bits.find(offset + i);
    bits |= std::uint64_t{partly != allocation.unset_bits.end() ? partly->second : 0xffU} << 8 * i;
  }
  return bits;
}

void store_unset_bits(Core& core, Allocation& allocation, std::size_t offset, unsigned bytes,
                      std::uint64_t bits) {
  for (unsigned i = 0; i < bytes; ++i) {
    const std::uint8_t unset = byte_of(bits, i);
    if (unset == 0 || (unset != 0xff && allocation.unset_bits.size() >= kMostPartlySetBytes))
      continue;
    mark_bytes(allocation.set, offset + i, 1, false);
    if (unset == 0xff && !allocation.unset_bits.contains(offset + i)) continue;
    core.require_order();
    allocation.unset_bits[offset + i] = unset;
  }
}

// Copies are allowed, and so is putting a word back with one of its bit fields changed.
bool is_use(const Taint& taint, const Instruction& store, Address address) {
  const bool is_all_unset = taint.bits == bits_of(store.access.element.bytes);
  switch (taint.level) {
    case Taint::kCopied:
      return false;
    case Taint::kBlank:
      return is_all_unset && !store.in_library && !store.in[2];
    case Taint::kCut:
      return !is_all_unset && taint.was_all_unset && taint.address != address &&
             taint.source == Taint::kMemory;
    default:
      return true;
  }
}

}  // namespace

void UnsetValues::PrivateMemory::reset(std::size_t bytes) {
  marks.assign(words_in(bytes), 0);
  if (!taints.empty()) taints.clear();
}

void UnsetValues::PrivateMemory::set_all_but(const Function& function) {
  const std::size_t words = words_in(function.local_bytes);
  std::fill_n(marks.begin(), words, kWholeWord);
  for (const Placed& variable : function.locals)
    mark_bytes(marks.data(), variable.offset, variable.size, false);
  for (unsigned lane = 1; lane < kLanes; ++lane)
    std::copy_n(marks.data(), words, &marks[lane * words]);
}

Taint UnsetValues::PrivateMemory::taint_at(std::size_t offset, unsigned bytes,
                                           const Taint& if_never_written) const {
  Taint taint = if_never_written;
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < bytes; ++i) {
    if (is_marked(marks.data(), offset + i)) continue;
    const auto stored = taints.find((offset + i) / kWordBytes);
    if (stored != taints.end()) taint = stored->second;
    bits |= std::uint64_t{stored != taints.end() ? byte_of(taint.bits, (offset + i) % kWordBytes)
                                                 : 0xffU}
            << 8 * i;
  }
  taint.bits = bits;
  taint.was_all_unset &= bits == bits_of(bytes);
  return taint;
}

Taint UnsetValues::PrivateMemory::stored_taint_at(std::size_t offset, unsigned bytes) const {
  const Taint taint = taint_at(offset, bytes, {});
  return taint.load != nullptr || taint.source != Taint::kMemory ? taint : Taint{};
}

void UnsetValues::PrivateMemory::store(std::size_t offset, unsigned bytes, const Taint& taint) {
  for (unsigned i = 0; i < bytes; ++i) {
    const std::uint8_t unset = byte_of(taint.bits, i);
    mark_bytes(marks.data(), offset + i, 1, unset == 0);
    if (unset == 0) continue;
    Taint& word =
        taints.try_emplace((offset + i) / kWordBytes, Taint{bits_of(kWordBytes)}).first->second;
    const std::size_t shift = 8 * ((offset + i) % kWordBytes);
    const std::uint64_t bits = (word.bits & ~(std::uint64_t{0xff} << shift)) | std::uint64_t{unset}
                                                                                   << shift;
    word = taint;
    word.bits = bits;
  }
}

void UnsetValues::on(const LaunchEnded&) {
  reported_loads_.clear();
  blocks_.resize(1);
  frames_.resize(std::min<std::size_t>(frames_.size(), 2 * kLanes));
}

void UnsetValues::on(const RegionOpened& event) {
  at_slot(marks_, event.region.slot) =
      log_.core().is_sample() ? nullptr : event.region.allocation->set;
}

void UnsetValues::on(const BlockStarted& event) {
  BlockState& block = at_slot(blocks_, event.block.slot);
  block.shared.reset(event.block.shared_bytes());
  block.offers.clear();
}

void UnsetValues::on(const BlockRuns& event) {
  block_ = &blocks_[event.block.slot];
  marks_[Region::kSharedMemory] = block_->shared.marks.data();
}

UnsetValues::PrivateMemory* UnsetValues::private_memory_of(const Region& region) {
  if (region.frame != nullptr) return &frames_[region.frame->slot].locals;
  return region.slot == Region::kSharedMemory ? &block_->shared : nullptr;
}

Taint UnsetValues::taint_in_memory(Warp& warp, const Request& request, unsigned lane,
                                   std::size_t element) {
  const Instruction& load = *request.instruction;
  const Type type = load.access.element;
  const std::size_t offset = Layout(request).index(lane) + element * type.bytes;
  Taint taint{0, &load, request.address(lane) + element * type.bytes, line_of(warp, load),
              static_cast<std::uint16_t>(warp.thread(lane))};
  if (const PrivateMemory* memory = private_memory_of(*request.region)) {
    const bool is_number =
        !load.in_library && !load.out[1] && (type.kind == Type::kFloat || type.bytes == kWordBytes);
    if (is_number && request.region->space == Space::kShared) taint.level = Taint::kBlank;
    taint = memory->taint_at(offset, type.bytes, taint);
  } else {
    taint.bits = unset_bits_of(*request.region->allocation, offset, type.bytes);
    taint.was_all_unset = taint.bits == bits_of(type.bytes);
  }
  if (type.kind == Type::kSigned && type.bytes < kWordBytes &&
      taint.bits >> (8 * type.bytes - 1) != 0) {
    taint.bits |= bits_of(kWordBytes) & ~bits_of(type.bytes);
  }
  return taint;
}

void UnsetValues::taint_loaded(Warp& warp, const Request& request) {
  const Instruction& load = *request.instruction;
  const std::uint32_t line = line_of(warp, load);
  if (request.region->allocation != nullptr && line < reported_loads_.size() &&
      reported_loads_[line])
    return;
  warp.block->work += std::popcount(request.lanes);
  for (std::size_t i = 0; i < load.access.width / load.access.element.bytes; ++i) {
    for_each_lane(request.lanes, [&](unsigned lane) {
      set_taint(warp, load.out[i], lane, taint_in_memory(warp, request, lane, i));
    });
  }
}

void UnsetValues::taint_stored(Warp& warp, const Request& request) {
  const Instruction& store = *request.instruction;
  const Region& region = *request.region;
  const unsigned bytes = store.access.element.bytes;
  for (std::size_t i = 0; i < store.access.width / bytes; ++i) {
    for_each_lane(request.lanes & tainted_lanes(warp, store.in[1 + i]), [&](unsigned lane) {
      const std::size_t offset = Layout(request).index(lane) + i * bytes;
      Taint taint = taint_of(warp, store.in[1 + i], lane);
      taint.bits &= bits_of(bytes);
      if (taint.bits == 0) return;
      if (PrivateMemory* memory = private_memory_of(region))
        return memory->store(offset, bytes, taint);
      if (region.space != Space::kGlobal) return;
      if (is_use(taint, store, request.address(lane) + i * bytes))
        return report(warp, taint, store, "stores the result");
      if (marks_of(region) != nullptr)
        store_unset_bits(log_.core(), *region.allocation, offset, bytes, taint.bits);
    });
  }
}

void UnsetValues::check_atomic(Warp& warp, const Request& request) {
  const Instruction& atomic = *request.instruction;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const Taint taint = taint_in_memory(warp, request, lane, 0);
    if (taint.bits == 0) return;
    if (request.region->space == Space::kGlobal) log_.core().require_order();
    if (!atomic.access.replaces) {
      report(warp, taint, atomic, "");
    } else if (atomic.out[0]) {
      set_taint(warp, atomic.out[0], lane, taint);
    }
    mark_bytes(marks_of(*request.region), Layout(request).index(lane), atomic.access.width, true);
  });
}

void UnsetValues::pass_parameter(Warp& warp, const Instruction& instruction) {
  PrivateMemory& locals = frames_[warp.frame->slot].locals;
  const unsigned bytes = instruction.access.element.bytes;
  for_each_lane(warp.active, [&](unsigned lane) {
    const std::size_t offset = warp.frame->local_offset(lane, instruction.immediate);
    if (instruction.flow == Flow::kToParameter) {
      locals.store(offset, bytes, taint_of(warp, instruction.in[0], lane));
    } else {
      set_taint(warp, instruction.out[0], lane, locals.stored_taint_at(offset, bytes));
    }
  });
}

void UnsetValues::on(const ValuePassed& event) {
  const PrivateMemory& from = frames_[event.from.slot].locals;
  PrivateMemory& to = frames_[event.to.slot].locals;
  const std::uint32_t size = std::min(event.source.size, event.target.size);
  for_each_lane(event.lanes, [&](unsigned lane) {
    for (std::uint32_t i = 0; i < size; ++i) {
      to.store(event.to.local_offset(lane, event.target.offset + i), 1,
               from.stored_taint_at(event.from.local_offset(lane, event.source.offset + i), 1));
    }
  });
}

bool UnsetValues::is_all_set(const Region& region) {
  const ByteMask* marks = marks_of(region);
  return marks == nullptr || are_all_marked(marks, region.begin - region.origin, region.size);
}

void UnsetValues::on(const BuiltinWrote& event) {
  const Region& region = event.region;
  if (ByteMask* marks = marks_of(region))
    mark_bytes(marks, region.bytes_at(event.address, event.lane) - region.data, event.bytes, true);
}

void UnsetValues::on(const PrintfReads& event) {
  const Frame* frame = event.region.frame;
  if (frame == nullptr) return;
  const Taint taint = frames_[frame->slot].locals.stored_taint_at(
      frame->local_offset(event.lane, event.address - event.region.origin), event.bytes);
  if (taint.bits != 0) report(event.warp, taint, event.instruction, "prints it");
}

}  // namespace warplab::emulator
