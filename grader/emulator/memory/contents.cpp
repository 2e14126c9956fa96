// The host's access to the bytes of device memory.
#include <algorithm>
#include <cstring>

#include "emulator/memory/device_memory.hpp"

namespace warplab::emulator {
namespace {

bool has_bytes(const Allocation* allocation, Address address, std::size_t size) {
  return allocation != nullptr && (!allocation->stand_in || allocation->in_bounds(address, size));
}

void mark(Allocation& allocation, Address address, std::size_t size, bool is_set) {
  if (allocation.set == nullptr) return;
  const std::size_t offset = address - allocation.base;
  mark_bytes(allocation.set, offset, size, is_set);
  auto& partly = allocation.unset_bits;
  partly.erase(partly.lower_bound(offset), partly.lower_bound(offset + size));
}

// Calls visit(offset, bytes) for each stretch of `size` bytes, with room for that stretch.
template <class Visit>
void in_stretches(std::size_t size, Visit visit) {
  std::vector<std::byte> room(std::min<std::size_t>(size, 64 << 10));
  for (std::size_t done = 0; done < size; done += room.size()) {
    visit(done, std::span(room).first(std::min(room.size(), size - done)));
  }
}

}  // namespace

bool DeviceMemory::read(Address from, std::span<std::byte> bytes) {
  const Allocation* source = holding(from, bytes.size());
  if (!has_bytes(source, from, bytes.size())) return false;
  if (source->stand_in) return source->stand_in->read(from - source->begin, bytes, true);
  std::memcpy(bytes.data(), source->data + (from - source->base), bytes.size());
  return true;
}

bool DeviceMemory::write(Address to, std::span<const std::byte> bytes) {
  Allocation* target = holding(to, bytes.size());
  if (!has_bytes(target, to, bytes.size())) return false;
  if (target->stand_in) return target->stand_in->write(to - target->begin, bytes, true);
  std::memcpy(target->data + (to - target->base), bytes.data(), bytes.size());
  mark(*target, to, bytes.size(), true);
  return true;
}

bool DeviceMemory::copy(Address to, Address from, std::size_t size) {
  Allocation* target = holding(to, size);
  const Allocation* source = holding(from, size);
  if (!has_bytes(target, to, size) || !has_bytes(source, from, size)) return false;
  if (target->stand_in || source->stand_in) {
    in_stretches(size, [&](std::size_t done, std::span<std::byte> bytes) {
      read(from + done, bytes);
      write(to + done, bytes);
    });
    return true;
  }
  const std::size_t to_offset = to - target->base;
  const std::size_t from_offset = from - source->base;
  std::memmove(target->data + to_offset, source->data + from_offset, size);
  if (target->set == nullptr || source->set == nullptr) {
    mark(*target, to, size, true);
    return true;
  }
  copy_marks(target->set, to_offset, source->set, from_offset, size);
  const std::map partly(source->unset_bits.lower_bound(from_offset),
                        source->unset_bits.lower_bound(from_offset + size));
  target->unset_bits.erase(target->unset_bits.lower_bound(to_offset),
                           target->unset_bits.lower_bound(to_offset + size));
  for (const auto& [offset, bits] : partly)
    target->unset_bits[offset - from_offset + to_offset] = bits;
  return true;
}

bool DeviceMemory::fill(Address to, std::uint8_t value, std::size_t size) {
  Allocation* target = holding(to, size);
  if (!has_bytes(target, to, size)) return size == 0;
  if (target->stand_in) {
    in_stretches(size, [&](std::size_t done, std::span<std::byte> bytes) {
      std::ranges::fill(bytes, std::byte{value});
      write(to + done, bytes);
    });
    return true;
  }
  std::memset(target->data + (to - target->base), value, size);
  mark(*target, to, size, true);
  return true;
}

bool DeviceMemory::holds(Address address, std::span<const std::byte> bytes) const {
  const Allocation* allocation = holding(address, bytes.size());
  if (allocation == nullptr || allocation->stand_in || allocation->kind == MemoryKind::kRegistered)
    return false;
  const std::size_t offset = address - allocation->base;
  return std::memcmp(allocation->data + offset, bytes.data(), bytes.size()) == 0 &&
         (allocation->set == nullptr || are_all_marked(allocation->set, offset, bytes.size()));
}

bool DeviceMemory::mark_unset(Address address, std::size_t size) {
  Allocation* allocation = holding(address, size);
  if (allocation == nullptr || allocation->set == nullptr) return size == 0;
  mark(*allocation, address, size, false);
  return true;
}

}  // namespace warplab::emulator
