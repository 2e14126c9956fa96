// Lists the bytes of global memory that each source line reads and writes, for the record of order.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "emulator/execution/request.hpp"
#include "emulator/observers/finding_log.hpp"

namespace warplab::emulator {

class TouchedBytes {
 public:
  explicit TouchedBytes(FindingLog& log) : core_(log.core()) {}

  void add(TouchedBytes& other);
  std::vector<Use> list();

  void on(const LaunchStarted&) { recent_.assign(core_.program->sites.size(), nullptr); }
  void on(const LaunchEnded&) { maps_.clear(); }
  void on(const RegionOpened& event);
  void on(const QuietAsked& event) { event.granted &= is_listed_[event.region.slot] == 0; }
  template <unsigned Width>
  void on(const Loaded<Width>& event) {
    if (is_listed_[event.request.region->slot] != 0) note(event.warp, event.request, nullptr);
  }
  template <unsigned Width>
  void on(const Storing<Width>& event) {
    if (is_listed_[event.request.region->slot] != 0) note(event.warp, event.request, event.values);
  }
  template <unsigned Width>
  void on(const Updating<Width>& event) {
    if (is_listed_[event.request.region->slot] != 0) note(event.warp, event.request, nullptr);
  }

 private:
  using Key = std::tuple<Address, std::uint32_t, Use::Kind>;  // an allocation's base, and a line
  // A bit for each byte of an allocation.
  struct Bitmap {
    ZeroedBytes storage;
    std::size_t size = 0;
    std::size_t lowest = SIZE_MAX;
    std::size_t end = 0;
    std::size_t pending_first = 0;
    std::size_t pending_end = 0;

    std::uint64_t* words() const { return reinterpret_cast<std::uint64_t*>(storage.data()); }
    // Neighbouring warps mostly go on where the last one stopped, so the bits are set later.
    void add(std::size_t first, std::size_t past) {
      if (first > pending_end || past < pending_first) settle(first);
      pending_first = std::min(pending_first, first);
      pending_end = std::max(pending_end, past);
    }
    // Sets the bits of the pending range, and starts an empty one at `next`.
    void settle(std::size_t next = 0);
    // The first position from `from` on whose bit is `wanted`, or else `end`.
    std::size_t find(std::size_t from, bool wanted) const;
  };
  using Entry = std::pair<const Key, Bitmap>;

  Entry& entry_for(const Key& key, std::size_t size);
  [[gnu::noinline]] void note(Warp& warp, const Request& request, const std::byte* stored);

  Core& core_;
  std::vector<std::uint8_t> is_listed_ = std::vector<std::uint8_t>(Region::kFirstAllocation);
  std::map<Key, Bitmap> maps_;
  std::vector<Entry*> recent_;  // by site
};

}  // namespace warplab::emulator
