// Handlers that load, store and update memory. `Heard` is a kind of Observers.
//
// in[0] is the address and Instruction::immediate its offset. A load's elements are in out[], a
// store's and an atomic's in in[1...].
#pragma once

#include <cstring>

#include "emulator/execution/quiet_load.hpp"
#include "emulator/execution/stand_in_access.hpp"

namespace warplab::emulator {

// Each lane's bytes, side by side, as they are in memory.
template <unsigned Width>
struct alignas(64) Staging {
  std::array<std::byte, Width * kLanes> bytes;
};

// GCC's memcpy of a known size goes 16 bytes at a time, which stalls the wider loads that follow.
template <unsigned Width>
void copy_run(std::byte* to, const std::byte* from, unsigned lanes) {
  using Chunk = std::uint32_t __attribute__((vector_size(32), aligned(1)));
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

// A loop that finds the same values twice is waiting.
[[gnu::noinline]] inline void poll_flags(Warp& warp, const Request& request) {
  for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) {
    std::uint64_t value = 0;
    std::memcpy(&value, request.bytes(lane),
                std::min<std::size_t>(request.instruction->access.width, 8));
    warp.poll(request.address(lane) + value);
  });
}

template <unsigned Width>
void load_request(Warp& warp, const Request& request, std::byte* values) {
  if (request.region->stand_in != nullptr) return load_stand_in(warp, request, values);
  const Layout layout(request);
  if (has_long_runs<Width>(request)) {
    for_each_run<Width>(request, [&](unsigned lane, unsigned count) {
      copy_run<Width>(values + lane * Width, layout.bytes(lane), count);
    });
  } else {
    gather<Width>(request, layout, values);
  }
  if (request.instruction->access.observes) poll_flags(warp, request);
}

template <unsigned Width>
void store_request(Warp& warp, const Request& request, const std::byte* values) {
  if (request.region->stand_in != nullptr) return store_stand_in(warp, request, values);
  const Layout layout(request);
  const auto write = [&](unsigned lane, unsigned count) {
    copy_run<Width>(layout.bytes(lane), values + lane * Width, count);
  };
  if (has_long_runs<Width>(request)) {
    for_each_run<Width>(request, write);
  } else {
    for_each_lane(request.lanes, [&](unsigned lane) { write(lane, 1); });
  }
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

template <class Heard, unsigned Width>
void load(Warp& warp, const Instruction& instruction) {
  Staging<Width> staging;
  const bool direct = Width >= kWordBytes && instruction.access.element.bytes == Width;
  std::byte* values = direct ? warp.at<std::byte>(instruction.out[0]) : staging.bytes.data();
  const LaneMask strays = for_each_request(warp, instruction, Width, [&](const Request& request) {
    load_request<Width>(warp, request, values);
    observers_of<Heard>(warp).tell(Loaded<Width>{warp, request});
    prepare_shortcut<Heard>(warp, request);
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

template <class Heard, unsigned Width>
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
    if (instruction.access.strong) {
      if (request.region->space == Space::kGlobal) warp.core->require_order();
      warp.block->progressed = true;
    }
    observers_of<Heard>(warp).tell(Storing<Width>{warp, request, values});
    store_request<Width>(warp, request, values);
  });
}

template <class T>
void update_request(Warp& warp, const Request& request) {
  using Held = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  const Instruction& instruction = *request.instruction;
  const Layout layout(request);
  const auto update = instruction.helper_as<AtomicUpdate>();
  const Held* b = warp.at<Held>(instruction.in[1]);
  const Held* c = warp.at<Held>(instruction.in[2]);
  const bool defers = warp.core->is_helper && request.region->space == Space::kGlobal;
  const bool observes = instruction.access.observes;
  T changes = 0;
  const auto update_lane = [&](unsigned lane) {
    if (defers) return warp.core->defer({&instruction, layout.bytes(lane), b[lane], c[lane]});
    T& value = *reinterpret_cast<T*>(layout.bytes(lane));
    const T old = value;
    value = update(old, b[lane], c[lane]);
    changes |= value ^ old;
    if (!observes) return;
    warp.poll(layout.offset(lane) + old);
    warp.set_value(instruction.out[0], lane, old);
  };
  const LaneMask late = lowest_lanes(warp.core->shuffle(warp.block->index + warp.index) % kLanes);
  for (const LaneMask lanes : {~late, late}) for_each_lane(request.lanes & lanes, update_lane);
  if (changes != 0) warp.block->progressed = true;
}

template <class Heard, class T>
void atomic(Warp& warp, const Instruction& instruction) {
  const LaneMask strays =
      for_each_request(warp, instruction, sizeof(T), [&](const Request& request) {
        if (request.region->space == Space::kGlobal) {
          Core& core = *warp.core;
          core.reductions += std::popcount(request.lanes);
          if (instruction.access.observes || core.reductions > kMostDeferred) core.require_order();
        }
        warp.block->work += 2 * std::popcount(request.lanes);
        observers_of<Heard>(warp).tell(Updating<sizeof(T)>{warp, request});
        if (request.region->stand_in != nullptr) return update_stand_in(warp, request);
        update_request<T>(warp, request);
      });
  for_each_lane(strays, [&](unsigned lane) { warp.set_value(instruction.out[0], lane, 0); });
}

}  // namespace warplab::emulator
