// For each allocation, the span from the first to the last byte that a launch may have touched.
#pragma once

#include <map>
#include <vector>

#include "emulator/execution/request.hpp"
#include "emulator/observers/finding_log.hpp"

namespace warplab::emulator {

class TouchedSpans {
 public:
  explicit TouchedSpans(FindingLog&) {}

  void add(const TouchedSpans& other) {
    spans_.insert(spans_.end(), other.spans_.begin() + Region::kFirstAllocation,
                  other.spans_.end());
  }
  // In the order of their addresses, and in whole words as far as their allocations go.
  std::vector<Window> list() const;
  // Without what quiet loads may have touched.
  std::vector<estimate::Span> list_seen() const;

  void on(const LaunchStarted&) { spans_.assign(Region::kFirstAllocation, {}); }
  void on(const RegionOpened& event) {
    at_slot(spans_, event.region.slot) = {{event.region.begin, event.region.size},
                                          event.region.allocation->base,
                                          stays_on_host(event.region.allocation->kind)};
  }
  void on(const QuietBegan& event) { spans_[event.region.slot].was_quiet = true; }
  void on(const BuiltinWrote& event) {
    spans_[event.region.slot].include(event.address, event.address + event.bytes);
  }
  template <unsigned Width>
  void on(const Loaded<Width>& event) {
    note(event.request, Width);
  }
  template <unsigned Width>
  void on(const Storing<Width>& event) {
    note(event.request, Width);
  }
  template <unsigned Width>
  void on(const Updating<Width>& event) {
    note(event.request, Width);
  }

 private:
  struct Span {
    Window bounds;
    Address buffer = 0;
    bool is_on_host = false;
    bool was_quiet = false;
    Address begin = UINT64_MAX;
    Address end = 0;

    void include(Address first, Address past) {
      begin = std::min(begin, first);
      end = std::max(end, past);
    }
  };

  void note(const Request& request, unsigned width) {
    if (request.region->slot < Region::kFirstAllocation) return;
    Span& span = spans_[request.region->slot];
    if (request.has_all_in_region) {
      return span.include(request.start + request.shape->lowest,
                          request.start + request.shape->highest + width);
    }
    for_each_lane(request.lanes, [&](unsigned lane) {
      span.include(request.address(lane), request.address(lane) + width);
    });
  }

  std::map<Address, Span> merge() const;

  std::vector<Span> spans_;  // by region, and then the helpers'
};

inline std::map<Address, TouchedSpans::Span> TouchedSpans::merge() const {
  std::map<Address, Span> merged;
  for (const Span& span : spans_) {
    if (span.bounds.size == 0 || (span.begin >= span.end && !span.was_quiet)) continue;
    Span& all = merged.try_emplace(span.bounds.base, span).first->second;
    all.include(span.begin, span.end);
    all.was_quiet |= span.was_quiet;
  }
  return merged;
}

inline std::vector<estimate::Span> TouchedSpans::list_seen() const {
  std::vector<estimate::Span> seen;
  for (const auto& [base, span] : merge()) {
    if (span.begin < span.end) seen.push_back({span.buffer, span.begin, span.end, span.is_on_host});
  }
  return seen;
}

inline std::vector<Window> TouchedSpans::list() const {
  std::vector<Window> windows;
  for (auto& [base, span] : merge()) {
    if (span.was_quiet) span.include(base, base + span.bounds.size);
    const Address begin = span.begin - (span.begin - base) % kWordBytes;
    windows.push_back(
        {begin,
         std::min<Address>(round_up(span.end, kWordBytes), base + span.bounds.size) - begin});
  }
  return windows;
}

}  // namespace warplab::emulator
