#include "emulator/runtime/unawaited_writes.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace warplab::emulator {
namespace {

// Past this the oldest are forgotten, which can only hide a finding.
constexpr std::size_t kMostRememberedWrites = 1 << 16;

}  // namespace

void UnawaitedWrites::add(const DeviceMemory& memory, Window range, HostSite queued_at) {
  const Allocation* allocation = memory.find(range.base);
  // Registered memory shares its pages with whatever else the program keeps there.
  if (allocation == nullptr || !host_can_access(allocation->kind) ||
      allocation->kind == MemoryKind::kRegistered) {
    return;
  }
  if (writes_.size() == kMostRememberedWrites) writes_.clear();
  writes_.emplace_back(range, queued_at);
  auto& [begin, end] = spans_.try_emplace(allocation, range.base, 0).first->second;
  begin = std::min(begin, range.base);
  end = std::max(end, range.base + range.size);
}

HostSite UnawaitedWrites::writer_of(Address address) const {
  const auto latest = std::find_if(writes_.rbegin(), writes_.rend(),
                                   [&](const auto& write) { return write.first.holds(address); });
  return latest != writes_.rend() ? latest->second : 0;
}

void UnawaitedWrites::clear() {
  protect(false);
  writes_.clear();
  spans_.clear();
}

void UnawaitedWrites::protect(bool hidden) const {
  for (const auto& entry : spans_) {
    const auto [begin, end] = entry.second;
    const Address first_page = begin - begin % getpagesize();
    mprotect(reinterpret_cast<void*>(first_page), end - first_page,
             hidden ? PROT_NONE : PROT_READ | PROT_WRITE);
  }
}

}  // namespace warplab::emulator
