// Every allocation that a kernel may touch, and the host's checked access to them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "emulator/memory/host_side.hpp"
#include "emulator/memory/texture.hpp"

namespace warplab::emulator {

inline constexpr std::size_t kDeviceMemoryBytes = std::size_t{4} << 30;
inline constexpr std::size_t kDefaultHeapBytes = std::size_t{8} << 20;

class DeviceMemory {
 public:
  explicit DeviceMemory(HostSide& host);

  SharedFile& shared_file() { return shared_file_; }

  // Aligned to 512 bytes and committed when touched. Returns 0 past the cap. Device memory with no
  // site is the grader's own, which the cap leaves out.
  Address allocate(MemoryKind kind, std::size_t size, HostSite site = 0, Address reserved = 0);
  // For `allocate`, as often as it has been released.
  Address reserve(std::size_t size) { return next_device_address(size); }
  // As cudaHostRegister; `release` undoes it. False when the range overlaps an allocation.
  // Kernels work on a copy of such memory, which each launch fetches anew.
  bool register_host(Window range, HostSite site = 0);
  void fetch(Allocation& registered);
  // False unless `base` is the start of a live allocation.
  bool release(Address base, HostSite site = 0);

  // The allocation, live or freed, that holds `address`, or else null.
  Allocation* find(Address address) const;
  // The same, but an address that strayed from an allocation finds it too.
  Allocation* nearest(Address address) const;
  std::vector<const Allocation*> live_allocations() const;
  std::size_t used_bytes() const { return used_bytes_; }
  void set_cap(std::size_t bytes) { cap_ = bytes; }
  // For a buffer that is freed with no work under way. A line that keeps allocating and freeing
  // then gets the same address again, as on a card, so that launches can be reused. Its first trips
  // still show any use of a stale pointer.
  void offer_address(const Allocation& freed) {
    freed_at_site_[{freed.allocated_at, freed.size}].push_back(freed.base);
  }
  // How much malloc in kernels may hand out.
  void set_heap_limit(std::size_t bytes) { heap_limit_ = bytes; }

  // Texture and surface objects. A number is never given out twice.
  std::uint64_t add_texture(const Texture& texture) {
    return textures_.emplace(++last_texture_, texture).first->first;
  }
  bool remove_texture(std::uint64_t object) { return textures_.erase(object) != 0; }
  const Texture* find_texture(std::uint64_t object) const {
    const auto entry = textures_.find(object);
    return entry != textures_.end() ? &entry->second : nullptr;
  }
  std::uint64_t removed_textures() const { return last_texture_ - textures_.size(); }

  // The finding, without file and line, that `action` ("cudaMemcpy writes") on this range
  // deserves: out-of-bounds or use-after-free. Plain host memory deserves none.
  std::optional<Finding> check_range(Address address, std::size_t size,
                                     const std::string& action) const;

  // These return false, and do nothing, when a range leaves its allocation or that is freed. They
  // ignore `name_buffer`. A copy also takes along which bits are unset.
  bool read(Address from, std::span<std::byte> bytes);
  bool write(Address to, std::span<const std::byte> bytes);
  bool copy(Address to, Address from, std::size_t size);
  bool fill(Address to, std::uint8_t value, std::size_t size);
  // Whether writing `bytes` there is sure to change nothing.
  bool holds(Address address, std::span<const std::byte> bytes) const;

  // Narrows the allocation around `address` to `count` elements from there on: the rest of it is
  // out of bounds from now on. False when they do not lie in one live allocation.
  bool name_buffer(Address address, std::size_t count, const std::string& name,
                   const ElementType& element);
  // From now on `contents` gives the bytes of the named buffer at `address`.
  bool stand_in_for(Address address, StandIn::Contents contents);
  // Makes bytes count as never written, whatever they hold.
  bool mark_unset(Address address, std::size_t size);

  // "element 50,000 of the 50,000-float buffer `in`". `guess` serves a buffer of unknown type.
  std::string describe(const Allocation& allocation, Address address,
                       const ElementType& guess = {}) const;
  SourceLine line_of(HostSite site) const;

 private:
  Allocation* holding(Address address, std::size_t size) const;
  Address next_device_address(std::size_t size);
  // 0 when there is none.
  Address address_to_reuse(MemoryKind kind, std::size_t size, HostSite site);
  Allocation& insert(std::unique_ptr<Allocation> allocation);

  HostSide& host_;
  SharedFile shared_file_;
  std::map<Address, std::unique_ptr<Allocation>> allocations_;
  std::deque<Address> freed_;  // oldest first
  std::map<std::uint64_t, Texture> textures_;
  std::uint64_t last_texture_ = 0;
  std::map<std::tuple<HostSite, std::size_t>, std::vector<Address>>
      freed_at_site_;  // and of a size
  Address next_address_;
  std::size_t cap_ = kDeviceMemoryBytes;
  std::size_t used_bytes_ = 0;
  std::size_t pinned_bytes_ = 0;
  std::size_t heap_bytes_ = 0;
  std::size_t heap_limit_ = kDefaultHeapBytes;
};

}  // namespace warplab::emulator
