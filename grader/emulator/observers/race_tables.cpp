// Where Races keeps its records, and when they begin and end.
#include "emulator/observers/races.hpp"

namespace warplab::emulator {

void Races::Table::clear_pages() {
  storage = ZeroedBytes(page_count * sizeof(Page));
  pages = reinterpret_cast<Page*>(storage.data());
}

const Page* Races::page_of(const Allocation& allocation, std::size_t index) const {
  const auto slot = slots_.find(&allocation);
  const Page* pages = slot != slots_.end() ? tables_[slot->second].pages : nullptr;
  return pages != nullptr ? pages + index : nullptr;
}

bool Races::learn_from(const Races& helper) {
  bool has_learned = false;
  if (helper.wrongly_read_only_ != nullptr)
    has_learned = !std::exchange(tables_[slots_.at(helper.wrongly_read_only_)].written, true);
  for (std::size_t i = 0; i < shared_uses_.size(); ++i) {
    if (helper.shared_uses_[i].is_written_after_read)
      has_learned |= !std::exchange(shared_uses_[i].is_written_after_read, true);
  }
  return has_learned;
}

void Races::on(const QuietAsked& event) {
  const Region& region = event.region;
  if (tables_[region.slot].pages == nullptr) return;
  event.granted =
      event.granted && region.slot == Region::kSharedMemory && first_ != nullptr &&
      use_of(region).written != block_->order.barrier &&
      !first_->shared_uses_[&use_of(region) - shared_uses_.data()].is_written_after_read;
}

void Races::on(const QuietBegan& event) {
  if (event.region.slot == Region::kSharedMemory)
    use_of(event.region).read_quietly = block_->order.barrier;
}

void Races::on(const LaunchEnded&) {
  wrongly_read_only_ = nullptr;
  tables_.resize(Region::kFirstAllocation);
  slots_.clear();
  written_.clear();
  unsealed_.clear();
  left_unsealed_ = hottest_atomic_ = 0;
  pool_.reset();
  history_.forget_launch();
  blocks_.resize(1);
}

void Races::on(const RegionOpened& event) {
  const Region& region = event.region;
  Table& table = at_slot(tables_, region.slot);
  if (log_.core().is_sample() || region.read_only || region.stand_in != nullptr) return;
  slots_[region.allocation] = region.slot;
  if (first_ != nullptr) {
    const auto known = first_->slots_.find(region.allocation);
    table.taken_as_read_only =
        known != first_->slots_.end() && !first_->tables_[known->second].written;
  }
  if (table.taken_as_read_only) return;
  table.page_count = pages_in(region.allocation->base + region.allocation->size - region.origin);
  table.clear_pages();
}

void Races::on(const BlockStarted& event) {
  BlockState& block = at_slot(blocks_, event.block.slot);
  block.pages.resize(std::max(block.pages.size(), pages_in(event.block.shared_bytes())));
  block.order.barrier = history_.tick();
  block.order.acquired = 0;
  block.order.warps.resize(event.block.warps().size());
  for (WarpOrder& warp : block.order.warps) warp.reset();
}

void Races::on(const BlockRuns& event) {
  block_ = &blocks_[event.block.slot];
  block_->order.resumed = history_.switch_to(event.block.index);
  tables_[Region::kSharedMemory].pages = block_->pages.data();
}

void Races::on(const BlockFinished& event) {
  constexpr std::size_t kFewPages = 16;
  // Waiting until the list has doubled keeps the cost of looking linear.
  if (unsealed_.size() >= 2 * left_unsealed_ + kFewPages) {
    std::erase_if(unsealed_, [&](Page* page) { return try_to_seal(*page, pool_); });
    left_unsealed_ = unsealed_.size();
  }
  if (!history_.is_running_out() || !event.was_alone) return;
  log_.core().require_order();
  for (Table& table : tables_) {
    if (table.page_count != 0) table.clear_pages();
  }
  written_.clear();
  pool_.reset();
  blocks_.clear();
  history_ = {};
}

// A barrier for some of the warps orders memory as a fence and a flag would.
void Races::on(const BarrierReached& event) {
  if (event.barrier.expected != 0) history_.fence(block_->order, event.warp, false);
}

void Races::on(const BarrierReleased& event) {
  BlockOrder& order = block_->order;
  const Clock now = history_.tick();
  if (event.barrier.expected == 0) order.barrier = now;
  for (const WarpOrder& warp : order.warps)
    order.acquired = std::max(order.acquired, warp.acquired);
  for (std::size_t i = 0; i < order.warps.size(); ++i) {
    if (event.barrier.waiting[i] == 0) continue;
    order.warps[i].acquired = order.acquired;
    if (event.barrier.expected != 0) order.warps[i].acquired_in_block = now;
  }
}

void Races::start_writing(const Region& region, Page& page) {
  page.write = static_cast<Record*>(take_zeros(region));
  if (region.space != Space::kGlobal) return;
  Table& table = tables_[region.slot];
  const auto index = static_cast<std::size_t>(&page - table.pages);
  table.written = true;
  written_.push_back({region.allocation, index, &page});
  if (undo_ == nullptr) return;
  unsealed_.push_back(&page);
  undo_->save(region, index, pool_);
}

}  // namespace warplab::emulator
