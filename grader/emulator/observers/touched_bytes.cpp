#include "emulator/observers/touched_bytes.hpp"

#include <algorithm>
#include <cstring>

namespace warplab::emulator {
namespace {

constexpr std::size_t kWordBits = 64;

Use::Kind kind_of(const Access& access) {
  if (access.kind == Access::kLoad) return access.strong ? Use::kPoll : Use::kRead;
  if (!access.strong) return Use::kWrite;
  return access.system_wide ? Use::kSignal : Use::kAtomic;
}

bool holds_already(const Request& request, unsigned lane, const std::byte* values,
                   std::size_t bytes) {
  const Region& region = *request.region;
  const ByteMask* marks = region.allocation->set;
  return region.stand_in == nullptr && std::memcmp(request.bytes(lane), values, bytes) == 0 &&
         (marks == nullptr || are_all_marked(marks, request.offset(lane), bytes));
}

}  // namespace

void TouchedBytes::Bitmap::settle(std::size_t next) {
  std::size_t first = std::exchange(pending_first, next);
  std::size_t count = std::exchange(pending_end, next) - first;
  if (count == 0) return;
  lowest = std::min(lowest, first);
  end = std::max(end, first + count);
  while (count > 0) {
    const std::size_t bits = std::min(count, kWordBits - first % kWordBits);
    words()[first / kWordBits] |= ~std::uint64_t{} >> (kWordBits - bits) << first % kWordBits;
    first += bits;
    count -= bits;
  }
}

std::size_t TouchedBytes::Bitmap::find(std::size_t from, bool wanted) const {
  for (; from < end; from += kWordBits - from % kWordBits) {
    const std::uint64_t word = words()[from / kWordBits];
    const std::uint64_t rest = (wanted ? word : ~word) >> from % kWordBits;
    if (rest != 0) return std::min(end, from + std::countr_zero(rest));
  }
  return end;
}

TouchedBytes::Entry& TouchedBytes::entry_for(const Key& key, std::size_t size) {
  const auto [entry, is_new] = maps_.try_emplace(key);
  if (is_new) {
    entry->second = {ZeroedBytes(round_up(size, kWordBits) / 8), size};
    entry->second.storage.expect_sparse_use();
  }
  return *entry;
}

void TouchedBytes::on(const RegionOpened& event) {
  const MemoryKind kind = event.region.allocation->kind;
  const bool is_wanted =
      core_.launch->lists_all_uses ? kind != MemoryKind::kDeviceHeap : host_can_access(kind);
  at_slot(is_listed_, event.region.slot) = is_wanted && !core_.is_sample() ? 1 : 0;
}

void TouchedBytes::note(Warp& warp, const Request& request, const std::byte* stored) {
  const Access& access = request.instruction->access;
  const Allocation& allocation = *request.region->allocation;
  if (!access.can_race) return;
  const std::uint32_t line = line_of(warp, *request.instruction);
  const Use::Kind kind = kind_of(access);
  const LaneMask repeated = stored != nullptr ? 0 : request.repeats & ~(request.follows >> 1);
  Entry*& recent = recent_[access.site];
  for_each_lane(request.run_starts() & ~repeated, [&](unsigned lane) {
    const std::size_t bytes = (1 + std::countr_one(request.follows >> lane >> 1)) * access.width;
    const bool changes_nothing = kind == Use::kWrite && core_.launch->lists_all_uses &&
                                 holds_already(request, lane, stored + lane * access.width, bytes);
    const Key key{allocation.base, line, changes_nothing ? Use::kRewrite : kind};
    if (recent == nullptr || recent->first != key) recent = &entry_for(key, allocation.size);
    const std::size_t first = request.address(lane) - allocation.base;
    recent->second.add(first, first + bytes);
  });
}

void TouchedBytes::add(TouchedBytes& other) {
  for (auto& [key, theirs] : other.maps_) {
    theirs.settle();
    Bitmap& ours = entry_for(key, theirs.size).second;
    ours.lowest = std::min(ours.lowest, theirs.lowest);
    ours.end = std::max(ours.end, theirs.end);
    for (std::size_t word = theirs.lowest / kWordBits; word * kWordBits < theirs.end; ++word) {
      if (theirs.words()[word] != 0) ours.words()[word] |= theirs.words()[word];
    }
  }
}

std::vector<Use> TouchedBytes::list() {
  std::vector<Use> uses;
  for (auto& [key, bitmap] : maps_) {
    bitmap.settle();
    const auto [base, line, kind] = key;
    Use& use = uses.emplace_back(Use{kind, core_.program->lines[line]});
    for (std::size_t first = bitmap.lowest;
         first < bitmap.end && use.ranges.size() < Use::kMostRanges;) {
      const std::size_t past = bitmap.find(first, false);
      use.ranges.push_back({base + first, past - first});
      first = bitmap.find(past, true);
    }
  }
  return uses;
}

}  // namespace warplab::emulator
