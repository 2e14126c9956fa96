#include "emulator/execution/region.hpp"

#include "emulator/execution/block.hpp"
#include "emulator/execution/core.hpp"

namespace warplab::emulator {

const Region* GlobalRegions::look_up(Address address) {
  Allocation* allocation = core_.memory->find(address);
  if (allocation == nullptr || !allocation->live) return nullptr;
  if (allocation->kind == MemoryKind::kRegistered && !allocation->is_fetched) {
    if (core_.is_helper) throw Stop{};
    core_.memory->fetch(*allocation);
    core_.result.fetched.push_back(allocation->base);
  }
  const auto [found, is_new] = regions_.try_emplace(allocation);
  Region& region = found->second;
  if (is_new) {
    region.allocation = allocation;
    region.slot = next_slot_++;
    region.space = allocation->kind == MemoryKind::kConstant ? Space::kConstant : Space::kGlobal;
    region.read_only = region.space == Space::kConstant;
    region.begin = allocation->begin;
    region.size = allocation->end - allocation->begin;
    // Registered host memory can start anywhere, and an aligned access must not span two pages.
    const std::size_t slack = allocation->base % kWidestAccess;
    region.origin = allocation->base - slack;
    region.data = allocation->data - slack;
    region.stand_in = allocation->stand_in.get();
    if (core_.is_sample()) allocation->data_storage.expect_sparse_use();
    if (core_.is_sample() && region.stand_in != nullptr) region.stand_in->expect_sparse_use();
    region.end_quiet();
    core_.tell(RegionOpened{region});
  }
  return recent_[slot_of(address) % recent_.size()] = &region;
}

void GlobalRegions::forget(const Allocation& allocation) {
  core_.close_shortcuts();
  recent_ = {};
  regions_.erase(&allocation);
}

void GlobalRegions::forget_all() {
  recent_ = {};
  regions_.clear();
  next_slot_ = Region::kFirstAllocation;
}

const Region* find_private_region(Warp& warp, Address address, Region& scratch) {
  if (kParameterWindow.holds(address)) return &warp.core->parameters;
  if (kSharedWindow.holds(address)) {
    const std::size_t slot = slot_of(address - kSharedWindow.base);
    return slot < warp.block->shared.size() ? &warp.block->shared[slot] : nullptr;
  }
  if (!kLocalWindow.holds(address)) return nullptr;
  const std::size_t slot = slot_of(address - kLocalWindow.base);
  Frame* frame = warp.frame;
  while (frame->first_local > slot) frame = frame->caller;
  if (slot - frame->first_local >= frame->function->locals.size()) return nullptr;
  const Placed& variable = frame->function->locals[slot - frame->first_local];
  scratch = {.begin = kLocalWindow.base + slot_start(slot),
             .size = variable.size,
             .data = frame->locals(),
             .slot = Region::kLocalMemory,
             .space = Space::kLocal,
             .variable = &variable,
             .frame = frame,
             .lane_stride = frame->function->local_bytes};
  scratch.origin = scratch.begin - variable.offset;
  return &scratch;
}

}  // namespace warplab::emulator
