// All that the executor tells of a launch. An observer is a class with an `on` for each kind of
// event that it wants. The executor knows none of them.
#pragma once

#include <string>
#include <tuple>
#include <variant>

#include "emulator/memory/allocation.hpp"
#include "emulator/program/program.hpp"

namespace warplab::emulator {

class Block;
struct Barrier;
struct Frame;
struct Region;
struct Request;

// These come so often that only code which knows the observers' types tells them.

struct SegmentStarted {
  Warp& warp;
  std::uint32_t index;
  const Segment& segment;
};
// Instead of SegmentStarted for each, unless Block::is_followed.
struct SegmentsRan {
  std::span<const std::uint32_t> indices;
  std::uint64_t times;
};
// Before an instruction that is not its segment's control instruction, while Warp::watched.
struct Stepping {
  Warp& warp;
  const Instruction& instruction;
};
// The guard of a control instruction is about to be read. Of several at which no lanes part, only
// the last may be told.
struct Branching {
  Warp& warp;
  const Instruction& instruction;
};
struct Diverged {
  std::uint32_t segment;
};
template <unsigned Width>
struct Loaded {
  Warp& warp;
  const Request& request;
};
// Instead of Loaded, for most loads from a quiet region. Of several in a row, only the last is
// told.
struct LoadedQuietly {
  Warp& warp;
  const Instruction& instruction;
};
// An observer that needs to see each load from the region sets `granted` to false.
struct QuietAsked {
  const Region& region;
  bool& granted;
};
struct QuietBegan {
  const Region& region;
};
// These two come before memory changes. `values` are those of all lanes, side by side.
template <unsigned Width>
struct Storing {
  Warp& warp;
  const Request& request;
  const std::byte* values;
};
template <unsigned Width>
struct Updating {
  Warp& warp;
  const Request& request;
};
// The active lanes have put their offers in the warp's Exchange.
struct CollectiveReached {
  Warp& warp;
  const Instruction& instruction;
};

// The others are told from anywhere.

struct LaunchStarted {};
struct LaunchEnded {};
struct RegionOpened {
  const Region& region;
};
// That many quiet loads were like this one, and like an earlier Loaded of the same instruction.
struct LoadedAgain {
  const Request& request;
  std::uint64_t times;
};
struct BlockStarted {
  Block& block;
};
// Until the next of these, every event is this block's.
struct BlockRuns {
  Block& block;
};
struct BlockFinished {
  bool was_alone;  // no other block is under way on this core
};
struct FrameEntered {
  Warp& warp;
  const Frame& frame;
};
// An argument or a result of a call. The offsets are into a lane's part of each frame.
struct ValuePassed {
  LaneMask lanes;
  const Frame& from;
  const Placed& source;
  const Frame& to;
  const Placed& target;
};
// The active lanes' way depends on `operand`. Only while Warp::watched.
struct Deciding {
  Warp& warp;
  const Instruction& instruction;
  const Operand& operand;
};
struct PrintfReads {
  Warp& warp;
  const Instruction& instruction;
  const Region& region;
  unsigned lane;
  Address address;
  unsigned bytes;
};
// A function of the runtime's has put a result there.
struct BuiltinWrote {
  const Region& region;
  unsigned lane;
  Address address;
  unsigned bytes;
};
struct CollectiveDone {
  Warp& warp;
  const Instruction& instruction;
};
struct LanesSynced {
  Warp& warp;
  LaneMask lanes;
};
struct Fenced {
  Warp& warp;
  bool device_wide;
};
struct BarrierReached {
  Warp& warp;
  const Instruction& instruction;
  const Barrier& barrier;
};
struct BarrierReleased {
  Block& block;
  const Barrier& barrier;
};
struct ThreadsExit {
  Warp& warp;
};
// Of the active lanes' asynchronous copies.
struct CopiesCommitted {
  Warp& warp;
};
struct CopiesAwaited {
  Warp& warp;
  std::uint64_t groups_left;
};
// An observer that knows what the clock shows sets `cycles`.
struct ClockRead {
  Warp& warp;
  const Instruction& instruction;
  std::uint64_t& cycles;
};
// What a card would not do either, or the emulator cannot.
struct Problem {
  enum Kind : std::uint8_t {
    kStray,  // the access is not carried out
    kBadFree,
    kMissingMembers,
    // From here on, the launch ends.
    kMisaligned,
    kBadJump,
    kBadTexture,
    kOutsideSurface,
    kOverflowedAddress,  // `meant` is what the program would have had with wider integers
    kOverflowedBound,
    kStuckBarrier,
    kHang,
    kAssertion,
    kTrap,
    kStackOverflow,
    kUnsupported,
  };
  Kind kind;
  Warp& warp;
  const Instruction& instruction;
  unsigned lane = 0;
  std::uint64_t value = 0;  // mostly an address
  std::uint64_t meant = 0;
  std::string_view text;
};

using Event =
    std::variant<LaunchStarted, LaunchEnded, RegionOpened, LoadedAgain, BlockStarted, BlockRuns,
                 BlockFinished, FrameEntered, ValuePassed, Deciding, PrintfReads, BuiltinWrote,
                 CollectiveDone, LanesSynced, Fenced, BarrierReached, BarrierReleased, ThreadsExit,
                 CopiesCommitted, CopiesAwaited, ClockRead, Problem>;

class Listener {
 public:
  virtual ~Listener() = default;
  virtual void hear(const Event& event) = 0;
};

// Tells each event to those of `All` that want it, in their order. The others cost nothing.
template <class... All>
class Observers final : public Listener {
 public:
  explicit Observers(auto&... arguments) : all_(All(arguments...)...) {}

  void tell(const auto& event) {
    const auto tell_one = [&](auto& observer) {
      if constexpr (requires { observer.on(event); }) observer.on(event);
    };
    (tell_one(std::get<All>(all_)), ...);
  }
  [[gnu::flatten]] void hear(const Event& event) override {
    std::visit([&](const auto& one) { tell(one); }, event);
  }
  template <class One>
  One& get() {
    return std::get<One>(all_);
  }

 private:
  std::tuple<All...> all_;
};

}  // namespace warplab::emulator
