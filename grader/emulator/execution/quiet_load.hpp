// The steps of loads, which take their shortcut when they can. `Heard` is a kind of Observers.
#pragma once

#include "emulator/execution/request.hpp"
#include "emulator/execution/steps.hpp"

namespace warplab::emulator {

// `Count` elements a lane, which are `Stored` in memory and `Held` in registers.
template <class Stored, class Held, unsigned Count>
void read_by_shortcut(const Shortcut& shortcut, std::uintptr_t bytes,
                      const std::array<Held*, Count>& results) {
  const auto read = [&](auto place_of) {
#pragma GCC unroll 4
    for (unsigned group = 0; group < kLanes; group += Shortcut::kGroup) {
      const auto* first = reinterpret_cast<const Stored*>(bytes + shortcut.shape.steps[group]);
      const auto elements = place_of(first);
#pragma GCC ivdep
      for (unsigned lane = 0; lane < Shortcut::kGroup; ++lane) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < Count; ++i)
          results[i][group + lane] = static_cast<Held>(+elements(lane, i));
      }
    }
  };
  if (shortcut.form == Shortcut::kTogether) {
    read([](const Stored* first) {
      std::array<Stored, Count> values;
#pragma GCC unroll 4
      for (unsigned i = 0; i < Count; ++i) values[i] = first[i];
      return [values](unsigned, unsigned i) { return values[i]; };
    });
  } else if (shortcut.form == Shortcut::kInARow) {
    read([](const Stored* first) {
      return [first](unsigned lane, unsigned i) { return first[lane * Count + i]; };
    });
  } else {
#pragma GCC novector
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const auto* own = reinterpret_cast<const Stored*>(bytes + shortcut.shape.steps[lane]);
#pragma GCC unroll 4
      for (unsigned i = 0; i < Count; ++i) results[i][lane] = static_cast<Held>(+own[i]);
    }
  }
}

template <class Heard>
void tell_quiet_load(const Step& step, std::byte*, Warp& warp) {
  observers_of<Heard>(warp).tell(LoadedQuietly{warp, *step.instruction});
}

template <class Heard, class Base, class Stored, class Held, unsigned Count>
StepHandler load_quietly(const Step& step, std::byte* registers, Warp& warp) {
  constexpr unsigned kWidth = Count * sizeof(Stored);
  Shortcut& shortcut = warp.shortcuts[step.mode];
  const Base* bases = step.source<Base>(0, registers);
  const Base first = bases[shortcut.first_lane];
  std::uint64_t& loads = shortcut.loads[Shortcut::phase_of(first, kWidth)];
  // Rotating makes a misaligned address a huge number.
  if (warp.active != shortcut.lanes || !shortcut.region->is_quiet || loads == 0 ||
      std::rotr(first - shortcut.lowest, std::countr_zero(kWidth)) >= shortcut.choices ||
      !shortcut.shape.is_of(bases, first)) [[unlikely]] {
    return run_instruction;
  }
  ++loads;
  std::array<Held*, Count> results{reinterpret_cast<Held*>(registers + step.out)};
#pragma GCC unroll 4
  for (unsigned i = 1; i < Count; ++i)
    results[i] = reinterpret_cast<Held*>(registers + step.instruction->out[i].offset);
  read_by_shortcut<Stored, Held, Count>(shortcut, first + shortcut.to_bytes, results);
  if (step.is_last_load) tell_quiet_load<Heard>(step, registers, warp);
  return nullptr;
}

// Null for the rarer kinds of load.
template <class Heard, class Base>
StepHandler quiet_step_for(const Access& access) {
  using Word = std::uint32_t;
  using Long = std::uint64_t;
  const unsigned count = access.width / access.element.bytes;
  switch (access.element.bytes) {
    case 4:
      return count == 1   ? step_of<load_quietly<Heard, Base, Word, Word, 1>>()
             : count == 2 ? step_of<load_quietly<Heard, Base, Word, Word, 2>>()
                          : step_of<load_quietly<Heard, Base, Word, Word, 4>>();
    case 8:
      return count == 1 ? step_of<load_quietly<Heard, Base, Long, Long, 1>>() : nullptr;
    default:
      if (count != 1 || access.element.kind == Type::kSigned) return nullptr;
      return access.width == 1 ? step_of<load_quietly<Heard, Base, std::uint8_t, Word, 1>>()
                               : step_of<load_quietly<Heard, Base, std::uint16_t, Word, 1>>();
  }
}

// For a region that is being read. False if it is too soon to ask, or an observer objects.
template <class Heard>
bool make_quiet(Warp& warp, const Region& region) {
  if (region.is_quiet) return true;
  if (region.loads_before_asking-- != 0) return false;
  region.loads_before_asking = region.size / Region::kBytesWorthALoad;
  bool granted = true;
  observers_of<Heard>(warp).tell(QuietAsked{region, granted});
  if (!granted) return false;
  region.is_quiet = true;
  observers_of<Heard>(warp).tell(QuietBegan{region});
  return true;
}

// After a load that the observers have heard of.
template <class Heard>
void prepare_shortcut(Warp& warp, const Request& request) {
  const Region& region = *request.region;
  const Instruction& load = *request.instruction;
  // In a library's function, a load's line is that of the call.
  if (load.step == nullptr || region.frame != nullptr || region.stand_in != nullptr ||
      (load.line == 0 && warp.frame->caller != nullptr)) {
    return;
  }
  if (!make_quiet<Heard>(warp, region)) return;
  if (!request.has_all_in_region) return;
  warp.shortcuts[load.access.site].open(*warp.core, request,
                                        warp.value(load.in[0], first_lane(request.lanes)));
}

}  // namespace warplab::emulator
