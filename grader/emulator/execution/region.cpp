#include "emulator/execution/region.hpp"

#include "emulator/execution/block.hpp"
#include "emulator/execution/worker.hpp"

namespace warplab::emulator {

void GlobalRegions::start_launch(DeviceMemory& memory, bool with_checks,
                                 const GlobalRegions* pilot) {
  pilot_ = pilot;
  memory_ = &memory;
  with_checks_ = with_checks;
}

const Region* GlobalRegions::look_up(Address address) {
  Allocation* allocation = memory_->find(address);
  if (allocation == nullptr || !allocation->live) return nullptr;
  const auto [found, is_new] = entries_.try_emplace(allocation);
  Region& region = found->second.region;
  if (is_new) {
    region.allocation = allocation;
    region.space = allocation->kind == MemoryKind::kConstant ? Space::kConstant : Space::kGlobal;
    region.begin = allocation->begin;
    region.size = allocation->end - allocation->begin;
    // Registered host memory can start anywhere, and an aligned access must not span two pages.
    const std::size_t slack = allocation->base % kWidestAccess;
    region.origin = allocation->base - slack;
    region.data = allocation->data - slack;
    region.stand_in = allocation->stand_in.get();
    if (!with_checks_) allocation->data_storage.expect_sparse_use();
    if (!with_checks_ && region.stand_in != nullptr) region.stand_in->expect_sparse_use();
    if (with_checks_) region.set = allocation->set;
    region.read_only =
        region.space == Space::kConstant ||
        (pilot_ != nullptr && region.stand_in == nullptr && pilot_->has_only_read(*allocation));
    if (with_checks_ && !region.read_only && region.stand_in == nullptr) {
      found->second.page_table = ZeroedBytes(pages_in(allocation->size + slack) * sizeof(Page));
      region.pages = reinterpret_cast<Page*>(found->second.page_table.data());
      region.pool = &pool_;
    }
  }
  return recent_[slot_of(address) % recent_.size()] = &region;
}

void GlobalRegions::forget(const Allocation& allocation) {
  recent_ = {};
  written_.clear();  // only a launch that runs on one core frees memory, and it has no use for this
  entries_.erase(&allocation);
}

void GlobalRegions::forget_all() {
  recent_ = {};
  written_.clear();
  unsealed_.clear();
  left_unsealed_ = 0;
  entries_.clear();
  pool_.reset();
}

const Page* GlobalRegions::page_of(const Allocation& allocation, std::size_t index) const {
  const auto entry = entries_.find(&allocation);
  if (entry == entries_.end() || entry->second.region.pages == nullptr) return nullptr;
  return entry->second.region.pages + index;
}

void GlobalRegions::note_first_write(const Region& region, Page& page) {
  if (pilot_ != nullptr) unsealed_.push_back(&page);
  entries_.at(region.allocation).written = true;
  written_.push_back({region.allocation, static_cast<std::size_t>(&page - region.pages), &page});
}

void GlobalRegions::seal_full_pages() {
  constexpr std::size_t kFewPages = 16;
  // Waiting until the list has doubled keeps the cost of looking linear.
  if (unsealed_.size() < 2 * left_unsealed_ + kFewPages) return;
  std::erase_if(unsealed_, [&](Page* page) { return try_to_seal(*page, pool_); });
  left_unsealed_ = unsealed_.size();
}

bool GlobalRegions::has_only_read(const Allocation& allocation) const {
  const auto entry = entries_.find(&allocation);
  return entry != entries_.end() && !entry->second.written;
}

void GlobalRegions::list_accesses(const Launch& launch, LaunchResult& result) const {
  const auto append_word = [](std::vector<Window>& ranges, Address address) {
    if (ranges.empty() || ranges.back().base + ranges.back().size != address) {
      ranges.push_back({address, 0});
    }
    ranges.back().size += kWordBytes;
  };
  for (const auto& [allocation, index, page] : written_) {
    const bool is_visible = host_can_access(allocation->kind);
    if (!is_visible && !launch.lists_accesses) continue;
    for (std::size_t word = 0; word < kPageWords; ++word) {
      const bool is_atomic = page->updates != nullptr && page->updates[word].atomics != 0;
      const bool is_plain = page->write[word] != 0 && (page->write[word] & record::kStrong) == 0;
      const Address address = allocation->base + index * kPageBytes + word * kWordBytes;
      if (is_visible && (is_atomic || is_plain)) append_word(result.host_visible_writes, address);
      if (launch.lists_accesses && is_plain) append_word(result.plain_writes, address);
    }
  }
  if (!launch.lists_accesses) return;
  for (const auto& [allocation, entry] : entries_) {
    if (!entry.written) result.only_read.push_back(allocation->base);
  }
}

const Region* find_private_region(Warp& warp, Address address, Region& scratch) {
  if (kParameterWindow.holds(address)) return &warp.worker->parameters;
  if (kSharedWindow.holds(address)) {
    const std::size_t slot = slot_of(address - kSharedWindow.base);
    return slot < warp.block->shared.size() ? &warp.block->shared[slot] : nullptr;
  }
  if (!kLocalWindow.holds(address)) return nullptr;
  const std::size_t slot = slot_of(address - kLocalWindow.base);
  Frame* frame = warp.frame;
  while (frame->first_slot > slot) frame = frame->caller;
  if (slot - frame->first_slot >= frame->function->locals.size()) return nullptr;
  const Placed& variable = frame->function->locals[slot - frame->first_slot];
  scratch = {.begin = kLocalWindow.base + slot_start(slot),
             .size = variable.size,
             .data = frame->locals(),
             .space = Space::kLocal,
             .variable = &variable,
             .frame = frame,
             .lane_stride = frame->function->local_bytes};
  scratch.origin = scratch.begin - variable.offset;
  return &scratch;
}

}  // namespace warplab::emulator
