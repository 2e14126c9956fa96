// A core with the observers that every launch has. This is the one place that lists them.
#pragma once

#include "emulator/observers/async_copies.hpp"
#include "emulator/observers/barriers.hpp"
#include "emulator/observers/counts.hpp"
#include "emulator/observers/path_recorder.hpp"
#include "emulator/observers/problems.hpp"
#include "emulator/observers/race_check.hpp"
#include "emulator/observers/touched_bytes.hpp"
#include "emulator/observers/touched_spans.hpp"
#include "emulator/observers/unset.hpp"

namespace warplab::emulator {

// UnsetValues marks stored bytes as set, so those that need the marks from before come first.
// It also stops watching a warp, which PathRecorder may then undo.
using AllObservers = Observers<Problems, Counter, Races, AsyncCopies, Barriers, TouchedBytes,
                               TouchedSpans, UnsetValues, PathRecorder>;

struct ObservedCore : Core {
  ObservedCore() { listener = &observers; }
  ObservedCore(const ObservedCore&) = delete;
  ObservedCore& operator=(const ObservedCore&) = delete;
  ~ObservedCore() = default;

  FindingLog log{*this};
  AllObservers observers{log};
};

void bind_all_observers(Program& program);

}  // namespace warplab::emulator
