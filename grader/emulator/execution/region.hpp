// A buffer or variable as kernels see it: its bounds, its bytes and what the checks know of them.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "emulator/checks/records.hpp"
#include "emulator/memory/device_memory.hpp"
#include "emulator/program/program.hpp"

namespace warplab::emulator {

struct Frame;
struct Launch;
struct LaunchResult;
struct Warp;
class UndoLog;

struct Region {
  Address begin = 0;
  std::uint64_t size = 0;
  Address origin = 0;  // the address that data[0], set[0] and pages[0] stand for
  std::byte* data = nullptr;
  ByteMask* set = nullptr;  // null when every byte counts as set
  Page* pages = nullptr;    // null when accesses cannot race
  PagePool* pool = nullptr;
  StandIn* stand_in = nullptr;  // not null: it has the bytes, and `data` does not
  Space space = Space::kGlobal;
  bool read_only = false;

  Allocation* allocation = nullptr;  // global and constant
  const Placed* variable = nullptr;  // shared and local
  Frame* frame = nullptr;            // local: `data` is lane 0's
  std::uint32_t lane_stride = 0;

  bool holds(Address address, std::size_t bytes) const {
    return address - begin < size && bytes <= size - (address - begin);
  }
  std::byte* bytes_at(Address address, unsigned lane) const {
    return data + (address - origin) + std::size_t{lane} * lane_stride;
  }
};

// The allocations that one worker has touched in this launch, with its own records of them.
class GlobalRegions {
 public:
  struct WrittenPage {
    Allocation* allocation;
    std::size_t index;
    const Page* page;
  };

  // What `pilot` has only read is taken to be read-only, so its reads need no records. A write to
  // it then ends the helper's attempt.
  void start_launch(DeviceMemory& memory, bool with_checks, const GlobalRegions* pilot);
  const Region* find(Address address) {
    const Region* recent = recent_[slot_of(address) % recent_.size()];
    return recent != nullptr && recent->holds(address, 1) ? recent : look_up(address);
  }
  // For memory that a kernel frees.
  void forget(const Allocation& allocation);
  void forget_all();

  const Page* page_of(const Allocation& allocation, std::size_t index) const;
  void note_first_write(const Region& region, Page& page);
  // Only for a helper, between blocks.
  void seal_full_pages();
  const std::vector<WrittenPage>& written() const { return written_; }
  void list_accesses(const Launch& launch, LaunchResult& result) const;

 private:
  struct Entry {
    Region region;
    ZeroedBytes page_table;
    bool written = false;
  };
  bool has_only_read(const Allocation& allocation) const;
  [[gnu::noinline]] const Region* look_up(Address address);

  DeviceMemory* memory_ = nullptr;
  bool with_checks_ = true;
  const GlobalRegions* pilot_ = nullptr;
  std::array<const Region*, 61> recent_{};
  std::unordered_map<const Allocation*, Entry> entries_;
  std::vector<WrittenPage> written_;
  std::vector<Page*> unsealed_;
  std::size_t left_unsealed_ = 0;
  PagePool pool_;
};

// The shared or local variable, or the parameters, in whose window and slot `address` lies, even
// if outside its bounds. A local one is built in `scratch`.
[[gnu::noinline]] const Region* find_private_region(Warp& warp, Address address, Region& scratch);

}  // namespace warplab::emulator
