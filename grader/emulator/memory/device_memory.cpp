#include "emulator/memory/device_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "emulator/memory/wording.hpp"

namespace warplab::emulator {
namespace {

// Addresses are handed out far apart and only once, so that a stray or stale pointer finds no
// other buffer. The margin leaves room for an index that overflowed.
constexpr Address kGapBytes = Address{4} << 20;
constexpr std::size_t kLeastGraderBytes = std::size_t{128} << 20;  // a sample can stray that far
constexpr Address kWindowMargin = Address{1} << 38;
constexpr Address kFirstAddress = kDeviceWindow.base + kWindowMargin;
constexpr Address kLastAddress = kDeviceWindow.base + kDeviceWindow.size - kWindowMargin;
constexpr std::size_t kFreedBeforeReuse = 2;
constexpr std::size_t kFreedRemembered = 16384;

std::size_t charged_bytes(MemoryKind kind, std::size_t size, HostSite site) {
  return kind == MemoryKind::kDevice && site == 0 ? 0 : size;
}

std::string noun_for(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::kConstant:
      return "constant array";
    case MemoryKind::kVariable:
    case MemoryKind::kManagedVariable:
      return "device array";
    default:
      return "buffer";
  }
}

}  // namespace

DeviceMemory::DeviceMemory(HostSide& host) : host_(host), next_address_(kFirstAddress) {}

Address DeviceMemory::allocate(MemoryKind kind, std::size_t size, HostSite site, Address reserved) {
  std::size_t& used = kind == MemoryKind::kPinned ? pinned_bytes_ : used_bytes_;
  const std::size_t charged = charged_bytes(kind, size, site);
  if (size > kWindowMargin || (charged != 0 && used + charged > cap_)) return 0;
  if (kind == MemoryKind::kDeviceHeap && heap_bytes_ + size > heap_limit_) return 0;
  auto allocation = std::make_unique<Allocation>();
  allocation->size = size;
  allocation->kind = kind;
  allocation->allocated_at = site;
  try {
    const bool on_host = host_can_access(kind);
    const std::size_t room = charged == 0 ? std::max(size, kLeastGraderBytes) : size;
    if (reserved != 0) std::erase(freed_, reserved);
    allocation->base = reserved != 0 ? reserved : address_to_reuse(kind, size, site);
    if (allocation->base == 0) allocation->base = next_device_address(room);
    allocation->data_storage =
        on_host ? shared_file_.map({allocation->base, size}, host_) : ZeroedBytes(size);
    allocation->data = allocation->data_storage.data();
    if (!on_host && !is_variable(kind)) {
      allocation->set_storage = ZeroedBytes(words_in(size));
      allocation->set = reinterpret_cast<ByteMask*>(allocation->set_storage.data());
    }
    const Address base = insert(std::move(allocation)).base;
    used += charged;
    if (kind == MemoryKind::kDeviceHeap) heap_bytes_ += size;
    return base;
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

bool DeviceMemory::register_host(Window range, HostSite site) {
  const auto [base, size] = range;
  const auto next = allocations_.lower_bound(base);
  if (find(base) != nullptr || (next != allocations_.end() && next->first - base < size))
    return false;
  auto allocation = std::make_unique<Allocation>();
  allocation->base = base;
  allocation->size = size;
  allocation->kind = MemoryKind::kRegistered;
  allocation->allocated_at = site;
  allocation->data_storage = ZeroedBytes(size);
  allocation->data = allocation->data_storage.data();
  insert(std::move(allocation));
  return true;
}

void DeviceMemory::fetch(Allocation& registered) {
  host_.read(registered.base, {registered.data, registered.size});
  registered.is_fetched = true;
}

Allocation& DeviceMemory::insert(std::unique_ptr<Allocation> allocation) {
  allocation->begin = allocation->base;
  allocation->end = allocation->base + allocation->size;
  std::unique_ptr<Allocation>& entry = allocations_[allocation->base];
  entry = std::move(allocation);
  return *entry;
}

Address DeviceMemory::next_device_address(std::size_t size) {
  const auto span_of = [](std::size_t bytes) { return (2 * bytes / kGapBytes + 2) * kGapBytes; };
  for (;;) {
    if (next_address_ + span_of(size) > kLastAddress) next_address_ = kFirstAddress;
    const auto next = allocations_.lower_bound(next_address_);
    if (next == allocations_.end() || next->first >= next_address_ + span_of(size)) break;
    next_address_ = next->first + span_of(next->second->size);
  }
  return std::exchange(next_address_, next_address_ + span_of(size));
}

Address DeviceMemory::address_to_reuse(MemoryKind kind, std::size_t size, HostSite site) {
  const auto entry = freed_at_site_.find({site, size});
  if (kind != MemoryKind::kDevice || entry == freed_at_site_.end() ||
      entry->second.size() <= kFreedBeforeReuse) {
    return 0;
  }
  const Address base = entry->second.back();
  entry->second.pop_back();
  // It may have been forgotten, and its place taken.
  const auto freed = std::ranges::find(freed_.rbegin(), freed_.rend(), base);
  if (freed == freed_.rend()) return 0;
  freed_.erase(std::prev(freed.base()));
  return base;
}

bool DeviceMemory::release(Address base, HostSite site) {
  const auto entry = allocations_.find(base);
  if (entry == allocations_.end() || !entry->second->live) return false;
  Allocation& allocation = *entry->second;
  if (allocation.kind == MemoryKind::kRegistered) {
    allocations_.erase(entry);
    return true;
  }
  (allocation.kind == MemoryKind::kPinned ? pinned_bytes_ : used_bytes_) -=
      charged_bytes(allocation.kind, allocation.size, allocation.allocated_at);
  if (allocation.kind == MemoryKind::kDeviceHeap) heap_bytes_ -= allocation.size;
  allocation.live = false;
  allocation.freed_at = site;
  allocation.data = nullptr;
  allocation.set = nullptr;
  if (host_can_access(allocation.kind)) host_.unmap({base, allocation.size});
  allocation.data_storage = {};
  allocation.set_storage = {};
  allocation.unset_bits.clear();
  allocation.stand_in.reset();
  freed_.push_back(base);
  if (freed_.size() > kFreedRemembered) {
    allocations_.erase(freed_.front());
    freed_.pop_front();
  }
  return true;
}

Allocation* DeviceMemory::find(Address address) const {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation& before = *std::prev(after)->second;
  return address - before.base < before.size || address == before.base ? &before : nullptr;
}

Allocation* DeviceMemory::nearest(Address address) const {
  if (Allocation* holder = find(address)) return holder;
  Allocation* best = nullptr;
  Address best_distance = kDeviceWindow.holds(address) ? kDeviceWindow.size : 0;
  const auto consider = [&](Allocation& candidate, Address distance) {
    if (distance >= best_distance || candidate.kind == MemoryKind::kRegistered) return;
    best = &candidate;
    best_distance = distance;
  };
  const auto after = allocations_.upper_bound(address);
  if (after != allocations_.begin()) {
    Allocation& before = *std::prev(after)->second;
    consider(before, address - before.base - before.size);
  }
  if (after != allocations_.end()) consider(*after->second, after->first - address);
  return best;
}

std::vector<const Allocation*> DeviceMemory::live_allocations() const {
  std::vector<const Allocation*> live;
  for (const auto& entry : allocations_) {
    if (entry.second->live) live.push_back(entry.second.get());
  }
  return live;
}

std::optional<Finding> DeviceMemory::check_range(Address address, std::size_t size,
                                                 const std::string& action) const {
  const Allocation* allocation = nearest(address);
  if (size == 0 || allocation == nullptr || allocation->in_bounds(address, size)) return {};
  Finding finding;
  finding.message =
      fmt::format("{} {} bytes from {}", action, with_commas(static_cast<std::int64_t>(size)),
                  describe(*allocation, address));
  if (allocation->live) {
    finding.kind = "out-of-bounds";
    finding.cause = "The size or the offset is larger than what was allocated; both are in bytes.";
  } else {
    finding.kind = "use-after-free";
    finding.message += freed_remark(*allocation);
    finding.cause = freed_cause(*allocation);
    finding.other = line_of(allocation->freed_at);
  }
  return finding;
}

Allocation* DeviceMemory::holding(Address address, std::size_t size) const {
  Allocation* allocation = find(address);
  const bool fits = allocation != nullptr && allocation->live &&
                    size <= allocation->base + allocation->size - address;
  return fits ? allocation : nullptr;
}

bool DeviceMemory::name_buffer(Address address, std::size_t count, const std::string& name,
                               const ElementType& element) {
  Allocation* allocation = holding(address, count * element.size);
  if (allocation == nullptr) return false;
  allocation->begin = address;
  allocation->end = address + count * element.size;
  allocation->name = name;
  allocation->element = element;
  return true;
}

bool DeviceMemory::stand_in_for(Address address, StandIn::Contents contents) {
  Allocation* allocation = holding(address, 0);
  if (allocation == nullptr || allocation->begin != address) return false;
  allocation->stand_in = std::make_unique<StandIn>(allocation->end - address, std::move(contents));
  allocation->set = nullptr;
  return true;
}

std::string DeviceMemory::describe(const Allocation& allocation, Address address,
                                   const ElementType& guess) const {
  std::string text = describe_element(static_cast<std::int64_t>(address - allocation.begin),
                                      allocation.end - allocation.begin,
                                      allocation.element.size != 0 ? allocation.element : guess,
                                      noun_for(allocation.kind), allocation.name);
  if (!allocation.name.empty()) return text;
  const SourceLine origin = line_of(allocation.allocated_at);
  if (origin.line == 0) return text;
  return fmt::format("{} (allocated at {}:{})", text,
                     origin.file.substr(origin.file.rfind('/') + 1), origin.line);
}

SourceLine DeviceMemory::line_of(HostSite site) const {
  return site != 0 ? host_.line_of(site) : SourceLine{};
}

}  // namespace warplab::emulator
