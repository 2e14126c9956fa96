#include "emulator/execution/access.hpp"

#include <cstring>

#include "emulator/checks/races.hpp"
#include "emulator/checks/unset.hpp"
#include "emulator/counts/requests.hpp"
#include "emulator/execution/request.hpp"
#include "emulator/execution/stand_in_access.hpp"

namespace warplab::emulator {
namespace {

constexpr int kFewRuns = 4;

using Chunk = std::uint32_t __attribute__((vector_size(32), aligned(1)));

// Each lane's bytes, side by side, as they are in memory.
template <unsigned Width>
struct alignas(64) Staging {
  std::array<std::byte, Width * kLanes> bytes;
};

// A run is neighbouring lanes whose bytes are contiguous and within one page of records.
template <unsigned Width, class Visit>
void for_each_run(const Request& request, Visit visit) {
  for (LaneMask rest = request.lanes; rest != 0;) {
    const unsigned lane = first_lane(rest);
    const unsigned page_room = (kPageBytes - request.offset(lane) % kPageBytes) / Width;
    const unsigned count =
        std::min<unsigned>(1 + std::countr_one(request.follows >> lane >> 1), page_room);
    // Constants let the compiler unroll.
    if (count == kLanes) return visit(0, kLanes);
    if (Width == kWordBytes && count == kLanes / 2) {
      visit(lane, kLanes / 2);
    } else {
      visit(lane, count);
    }
    rest &= ~lowest_lanes(lane + count);
  }
}

template <unsigned Width>
bool goes_by_runs(const Request& request) {
  return Width >= kWordBytes && std::popcount(request.run_starts()) <= kFewRuns &&
         !request.instruction->access.strong;
}

template <unsigned Width>
bool all_set(const ByteMask* set, std::size_t offset, unsigned lanes) {
  const ByteMask needed = bytes_of(offset, Width);
  const ByteMask* marks = set + offset / kWordBytes;
  if (constexpr std::uint64_t kEight = 0x0101010101010101 * kWholeWord;
      lanes * words_in(Width) % 8 == 0) {
    std::uint64_t all = kEight;
    const std::size_t words = lanes * words_in(Width);
#pragma GCC unroll 16
    for (std::size_t word = 0; word < words; word += 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, marks + word, sizeof eight);
      all &= eight;
    }
    return all == kEight;
  }
  ByteMask common = needed;
  for (std::size_t word = 0; word < lanes * words_in(Width); ++word) common &= marks[word];
  return common == needed;
}

// A copy of where a request's bytes are, which stays in registers while memory is written.
struct Layout {
  explicit Layout(const Request& request)
      : data(request.region->data),
        set(request.region->set),
        steps(request.shape->steps.data()),
        start(request.start - request.region->origin),
        lane_stride(request.region->lane_stride) {}

  std::size_t offset(unsigned lane) const { return start + steps[lane]; }
  std::byte* bytes(unsigned lane) const { return data + offset(lane) + lane * lane_stride; }

  std::byte* data;
  ByteMask* set;
  const std::int64_t* steps;
  std::size_t start;
  std::size_t lane_stride;
};

// GCC's memcpy of a known size goes 16 bytes at a time, which stalls the wider loads that follow.
template <unsigned Width>
void copy_run(std::byte* to, const std::byte* from, unsigned lanes) {
  if (lanes * Width % sizeof(Chunk) != 0) {
    std::memcpy(to, from, lanes * Width);
    return;
  }
#pragma GCC unroll 16
  for (unsigned i = 0; i < lanes * Width / sizeof(Chunk); ++i) {
    reinterpret_cast<Chunk*>(to)[i] = reinterpret_cast<const Chunk*>(from)[i];
  }
}

template <unsigned Width>
void gather(const Request& request, const Layout& layout, std::byte* values) {
  if (request.repeats == ~LaneMask{1} && (Width == 4 || Width == 8)) {
    std::conditional_t<Width == 8, std::uint64_t, std::uint32_t> value;
    std::memcpy(&value, layout.bytes(0), sizeof value);
    std::fill_n(reinterpret_cast<decltype(value)*>(values), kLanes, value);
  } else if (request.lanes == kAllLanes && layout.lane_stride == 0) {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      std::memcpy(values + lane * Width, layout.data + layout.offset(lane), Width);
    }
  } else {
    for_each_lane(request.lanes, [&](unsigned lane) {
      std::memcpy(values + lane * Width, layout.bytes(lane), Width);
    });
  }
}

template <unsigned Width>
void load_request(Warp& warp, const Request& request, std::byte* values) {
  const Region& region = *request.region;
  if (region.stand_in != nullptr) return load_stand_in(warp, request, values);
  const RaceCheck races(warp, request);
  const Layout layout(request);
  const bool recorded = region.pages != nullptr && request.instruction->access.can_race;
  bool set = true;
  const auto check = [&](unsigned lane, unsigned count) {
    if (recorded) races.read<Width>(lane, count);
    if (layout.set != nullptr && !all_set<Width>(layout.set, layout.offset(lane), count))
      set = false;
  };
  if (goes_by_runs<Width>(request)) {
    for_each_run<Width>(request, [&](unsigned lane, unsigned count) {
      check(lane, count);
      copy_run<Width>(values + lane * Width, layout.bytes(lane), count);
    });
  } else {
    // Of the lanes that read one place, the first and the last can stand for all.
    const LaneMask inner = request.repeats & request.repeats >> 1;
    if (recorded || layout.set != nullptr) {
      for_each_lane(request.lanes & ~inner, [&](unsigned lane) { check(lane, 1); });
    }
    gather<Width>(request, layout, values);
  }
  if (request.instruction->access.observes) observe_flags(warp, request);
  if (!set || (warp.tainted && region.frame != nullptr)) taint_loaded(warp, request);
}

template <unsigned Width>
void store_request(Warp& warp, const Request& request, const std::byte* values) {
  const Region& region = *request.region;
  if (request.instruction->access.strong) announce_update(warp, request);
  if (region.stand_in != nullptr) return store_stand_in(warp, request, values);
  const RaceCheck races(warp, request);
  const Layout layout(request);
  const bool recorded = region.pages != nullptr;
  const auto write = [&](unsigned lane, unsigned count) {
    const std::size_t offset = layout.offset(lane);
    std::byte* bytes = layout.bytes(lane);
    if (recorded) races.write<Width>(lane, count, values);
    copy_run<Width>(bytes, values + lane * Width, count);
    if (layout.set == nullptr) return;
    if (Width < kWordBytes) layout.set[offset / kWordBytes] |= bytes_of(offset, Width);
    std::memset(layout.set + offset / kWordBytes, kWholeWord, count * (Width / kWordBytes));
  };
  if (goes_by_runs<Width>(request)) {
    for_each_run<Width>(request, write);
  } else {
    for_each_lane(request.lanes, [&](unsigned lane) { write(lane, 1); });
  }
  if (warp.tainted) taint_stored(warp, request);
}

// Calls `visit` with values of the element's type in memory and in a register.
template <unsigned Width, class Visit>
void with_element(Type element, Visit visit) {
  const bool is_signed = element.kind == Type::kSigned;
  if constexpr (Width >= 8) {
    if (element.bytes == 8) return visit(std::uint64_t{}, std::uint64_t{});
  }
  if constexpr (Width >= 4) {
    if (element.bytes == 4) return visit(std::uint32_t{}, std::uint32_t{});
  }
  if constexpr (Width >= 2 && Width <= 8) {
    if (element.bytes == 2)
      return is_signed ? visit(std::int16_t{}, 0U) : visit(std::uint16_t{}, 0U);
  }
  if constexpr (Width <= 4) is_signed ? visit(std::int8_t{}, 0U) : visit(std::uint8_t{}, 0U);
}

template <unsigned Width>
void load(Warp& warp, const Instruction& instruction) {
  Staging<Width> staging;
  const bool direct = Width >= kWordBytes && instruction.access.element.bytes == Width;
  std::byte* values = direct ? warp.at<std::byte>(instruction.out[0]) : staging.bytes.data();
  const LaneMask strays = for_each_request(warp, instruction, Width, [&](const Request& request) {
    if (instruction.access.counted) count_request(warp, request, Width);
    load_request<Width>(warp, request, values);
  });
  for_each_lane(strays, [&](unsigned lane) { std::memset(values + lane * Width, 0, Width); });
  if (direct) return;
  with_element<Width>(instruction.access.element, [&]<class Stored, class Held>(Stored, Held) {
    constexpr unsigned kCount = Width / sizeof(Stored);
    const auto* stored = reinterpret_cast<const Stored*>(values);
    std::array<Lanes<Held>, kCount> elements;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
#pragma GCC unroll 4
      for (unsigned i = 0; i < kCount; ++i)
        elements[i][lane] = static_cast<Held>(+stored[lane * kCount + i]);
    }
    for (unsigned i = 0; i < kCount; ++i) {
      copy_lanes(warp.at<Held>(instruction.out[i]), elements[i].data(), warp.active);
    }
  });
}

template <unsigned Width>
void store(Warp& warp, const Instruction& instruction) {
  Staging<Width> staging;
  const bool direct = Width >= kWordBytes && instruction.access.element.bytes == Width;
  if (!direct) {
    with_element<Width>(instruction.access.element, [&]<class Stored, class Held>(Stored, Held) {
      constexpr unsigned kCount = Width / sizeof(Stored);
      auto* stored = reinterpret_cast<Stored*>(staging.bytes.data());
      std::array<const Held*, kCount> elements;
      for (unsigned i = 0; i < kCount; ++i) elements[i] = warp.at<Held>(instruction.in[1 + i]);
#pragma GCC ivdep
      for (unsigned lane = 0; lane < kLanes; ++lane) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < kCount; ++i) stored[lane * kCount + i] = elements[i][lane];
      }
    });
  }
  const std::byte* values = direct ? warp.at<std::byte>(instruction.in[1]) : staging.bytes.data();
  for_each_request(warp, instruction, Width, [&](const Request& request) {
    count_request(warp, request, Width);
    store_request<Width>(warp, request, values);
  });
}

template <class T>
void update_request(Warp& warp, const Request& request) {
  using Held = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  const Instruction& instruction = *request.instruction;
  const Layout layout(request);
  if (layout.set != nullptr) {
    for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) {
      if (!all_set<sizeof(T)>(layout.set, layout.offset(lane), 1))
        update_unset(warp, request, lane);
    });
  }
  if (request.region->pages != nullptr) RaceCheck(warp, request).update<sizeof(T)>();

  const auto update = instruction.helper_as<AtomicUpdate>();
  const Held* b = warp.at<Held>(instruction.in[1]);
  const Held* c = warp.at<Held>(instruction.in[2]);
  const bool defers = warp.worker->undo != nullptr && request.region->space == Space::kGlobal;
  const bool observes = instruction.access.observes;
  T changes = 0;
  const auto update_lane = [&](unsigned lane) {
    if (defers) return warp.worker->defer({&instruction, layout.bytes(lane), b[lane], c[lane]});
    T& value = *reinterpret_cast<T*>(layout.bytes(lane));
    const T old = value;
    value = update(old, b[lane], c[lane]);
    changes |= value ^ old;
    if (!observes) return;
    warp.poll(layout.offset(lane) + old);
    warp.set_value(instruction.out[0], lane, old);
  };
  const LaneMask late = lowest_lanes(warp.worker->shuffle(warp.block->index + warp.index) % kLanes);
  for (const LaneMask lanes : {~late, late}) for_each_lane(request.lanes & lanes, update_lane);
  if (changes != 0) warp.block->progressed = true;
}

void atomic(Warp& warp, const Instruction& instruction) {
  const unsigned width = instruction.access.width;
  const LaneMask strays = for_each_request(warp, instruction, width, [&](const Request& request) {
    if (request.region->space == Space::kGlobal) {
      Worker& worker = *warp.worker;
      worker.reductions += std::popcount(request.lanes);
      if (instruction.access.observes || worker.reductions > kMostDeferred) worker.require_order();
    }
    warp.block->work += 2 * std::popcount(request.lanes);
    count_atomic(warp, request);
    if (warp.tainted) check_atomic_operands(warp, request);
    if (request.region->stand_in != nullptr) return update_stand_in(warp, request);
    if (width == 2) update_request<std::uint16_t>(warp, request);
    if (width == 4) update_request<std::uint32_t>(warp, request);
    if (width == 8) update_request<std::uint64_t>(warp, request);
  });
  for_each_lane(strays, [&](unsigned lane) { warp.set_value(instruction.out[0], lane, 0); });
}

}  // namespace

// Narrow accesses go lane by lane, and gain little from wider vectors.
Handler load_handler(unsigned width) {
  const Handler handlers[] = {load<1>, load<2>, vectorized<load<4>>(), vectorized<load<8>>(),
                              vectorized<load<16>>()};
  return handlers[std::countr_zero(width)];
}

Handler store_handler(unsigned width) {
  const Handler handlers[] = {store<1>, store<2>, vectorized<store<4>>(), vectorized<store<8>>(),
                              vectorized<store<16>>()};
  return handlers[std::countr_zero(width)];
}

Handler atomic_handler() { return vectorized<atomic>(); }

}  // namespace warplab::emulator
