// A kernel and the functions it calls, decoded once and ready to run.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "emulator/memory/address_space.hpp"
#include "emulator/program/step.hpp"
#include "emulator/ptx/syntax.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

inline constexpr unsigned kWidestAccess = 16;  // bytes a lane

using Handler = void (*)(Warp&, const Instruction&);
inline void do_nothing(Warp&, const Instruction&) {}

struct Region;
namespace native {
struct Group;
}
// Adds to a native::Graph what an instruction does with eight lanes of its sources.
using TraceHandler = native::Group (*)(const std::array<native::Group, 4>&);

enum class Rounding : std::uint8_t { kNearest, kZero, kDown, kUp };

// Literals are spread over 32 lanes too, so a handler treats all its operands alike. A predicate
// is 0 or 1 in each lane. The bits above a narrow value are arbitrary.
struct Operand {
  enum Bank : std::uint8_t { kRegisters, kConstants, kTrial };  // the last is for observers
  std::uint32_t offset = 0;  // in bytes; a register's number until `assign_registers` has run
  Bank bank = kRegisters;
  std::uint8_t bytes = 0;  // a lane: 4 or 8, or 0 when there is no operand

  explicit operator bool() const { return bytes != 0; }
  bool is_register() const { return bytes != 0 && bank == kRegisters; }
};

// How an instruction's results come from its sources.
enum class Flow : std::uint8_t {
  kCompute,
  kSum,     // of two integers
  kCopy,    // of a value, or of whole bytes of it
  kJoin,    // puts bits of several values together
  kMask,    // keeps some bits where they are
  kShift,   // by in[1] bits, filling with zeros
  kBoth,    // of two predicates
  kEither,  // likewise
  kSelect,  // in[2] chooses in[0] or in[1]
  kMemory,  // in[0] is an address
  kShuffle,
  kToParameter,    // of a call, at `immediate` in the frame
  kFromParameter,  // likewise
  kNone,           // the results are no copy or function of the sources that is worth following
};

// What a PTX statement counts as. Of the instructions it decodes to, only one counts.
enum class Cost : std::uint8_t {
  kNone,
  kPlain,
  kFloat,
  kDouble,
  kSlow,
  kShuffle,
  kBranch,
  kBarrier,
  kFence,
};

// How an instruction ends its segment, if it does.
enum class Control : std::uint8_t {
  kNone,
  kBranch,
  kJumpTable,
  kCall,
  kReturn,
  kExit,
  kBarrier,
  kCollective,
};

struct Access {
  enum Kind : std::uint8_t { kNone, kLoad, kStore, kAtomic };
  Kind kind = kNone;
  Space space = Space::kGeneric;
  Type element;
  std::uint8_t width = 0;  // bytes a lane
  bool strong = false;     // atomic or volatile: meant to meet the accesses of other threads
  bool observes = false;   // a strong read whose value is used, so it may be waiting for a flag
  bool replaces = false;   // an atomic whose new value does not depend on the old
  bool compares = false;   // a compare-and-swap
  std::uint8_t unused_words = 0;  // a bit for each that only fills out a vector load
  bool can_race = true;
  bool counted = true;
  bool read_only = false;  // ld.global.nc
  bool skips_l1 = false;
  bool is_volatile = false;
  bool system_wide = false;   // strong towards the host too
  bool asynchronous = false;  // a store that is done only once the thread has waited for it
  std::uint32_t site = 0;     // its place in Program::sites
};

struct Instruction {
  Handler execute = nullptr;
  StepHandler step = nullptr;              // does the same, if there is one
  TraceHandler trace = nullptr;            // likewise
  bool step_is_wide = false;               // it writes the inactive lanes too
  Rounding rounding = Rounding::kNearest;  // the host's, for the step
  LaneMask spare_lanes = 0;  // all, when no waiting lane can need what the results replace
  bool guard_negated = false;
  Flow flow = Flow::kCompute;
  Cost cost = Cost::kNone;
  Control control = Control::kNone;
  Operand guard;
  std::array<Operand, 5> in;
  std::array<Operand, 4> out;
  std::uint64_t immediate = 0;  // an address offset, or an index into one of the program's tables
  std::uint32_t mode = 0;       // the handler's own
  std::uint32_t line = 0;       // into Program::lines
  void (*helper)() = nullptr;   // a function of the handler's own type
  Access access;
  Type compared;         // of in[0] and in[1], if it is a comparison
  bool is_move = false;  // out[0] = in[0], unchanged
  bool in_library = false;
  bool line_is_guessed = false;
  bool reads_clock = false;    // that of cycles. It ends its segment.
  const char* text = nullptr;  // its statement in the PTX
  bool is_twin = false;        // no part of the program: see instructions/twins.hpp

  // Each calls `visit` with operands that are registers.
  void for_each_read(auto visit) const {
    if (guard.is_register()) visit(guard);
    for (const Operand& operand : in) {
      if (operand.is_register()) visit(operand);
    }
  }
  void for_each_write(auto visit) const {
    for (const Operand& operand : out) {
      if (operand.is_register()) visit(operand);
    }
  }

  template <class Pointer>
  Pointer helper_as() const {
    return reinterpret_cast<Pointer>(helper);
  }
  template <class Pointer>
  void set_helper(Pointer function) {
    helper = reinterpret_cast<void (*)()>(function);
  }
};

struct Edge {
  std::uint32_t segment = 0;
  // Of a warp's divergent paths the lowest rank runs first, so paths meet as early as they can.
  std::uint32_t rank = 0;
  bool backward = false;
};

// Instructions that a set of lanes runs from first to last without a pause.
struct Segment {
  std::uint32_t first = 0;
  std::uint32_t end = 0;  // past the last plain instruction: where the control instruction is
  Control control = Control::kNone;
  // In Program::steps: for when all live lanes are active, and for when others wait.
  std::array<std::uint32_t, 2> first_steps{};
  Edge next;
  std::vector<Edge> targets;
  std::uint32_t work = 0;
  bool reads_unwritten_register = false;  // one that the function writes nowhere

  std::uint32_t past_control() const { return end + (control != Control::kNone ? 1 : 0); }
};

// A variable in shared memory, or in a thread's part of a call frame.
struct Placed {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

// A comparison that decides whether a loop goes on.
struct LoopTest {
  std::array<Operand, 2> sides;
  Type type;
};

struct Function {
  std::uint32_t first_segment = 0;
  std::uint32_t end_segment = 0;
  std::uint32_t rows = 0;
  std::uint32_t lasting_rows = 0;  // the first rows hold values from one segment to the next
  std::vector<Operand> lasting;    // the registers in them
  std::vector<Operand> gaps;  // with twins: those that hold a comparison's left minus its right
  std::vector<Operand> read_first;     // registers that some path reads before it writes them
  std::vector<Operand> never_written;  // those of them that no path writes
  std::vector<LoopTest> loop_tests;
  std::uint32_t local_bytes = 0;
  std::vector<Placed> parameters;
  std::vector<Placed> results;
  std::vector<Placed> locals;  // those whose address is taken; each has a slot
};

struct Call {
  std::uint32_t callee = 0;  // unless the instruction has an operand, which points to it
  std::vector<Placed> arguments;
  std::vector<Placed> results;
};

struct Program {
  bool has_twins = false;  // see instructions/twins.hpp
  void (*run_path)(Warp&, std::uint32_t segment, std::uint32_t rival_rank) = nullptr;
  bool (*make_quiet)(Warp&, const Region&) = nullptr;
  StepHandler tell_quiet_load = nullptr;
  std::vector<Instruction> code;
  std::vector<Segment> segments;
  std::vector<Step> steps;          // they point into `code` and `constants`
  std::vector<Function> functions;  // the kernel is first
  std::map<Address, std::uint32_t> function_at;
  std::vector<Call> calls;
  std::vector<Row> constants;
  std::vector<SourceLine> lines{1};   // the first stands for code with no line of the user's
  std::vector<std::uint32_t> sites;   // where in `code` the memory accesses are
  std::vector<std::string> refusals;  // what the emulator lacks
  std::vector<Placed> shared{1};      // by slot; the first is the dynamic array, placed last
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t reserved_slot = 0;  // zeroed shared memory that cooperative groups use; 0 for none
  std::vector<Placed> kernel_parameters;
  std::uint32_t parameter_bytes = 0;

  bool falls_through(const Segment& segment) const {
    const bool leaves = segment.control == Control::kBranch ||
                        segment.control == Control::kReturn || segment.control == Control::kExit ||
                        segment.control == Control::kJumpTable;
    return !leaves || code[segment.end].guard;
  }
  std::span<Segment> segments_of(const Function& function) {
    return {segments.data() + function.first_segment, segments.data() + function.end_segment};
  }
  std::uint32_t segment_of(const Instruction& instruction) const {
    const auto starts_by_then = [&](const Segment& segment) {
      return code.data() + segment.first <= &instruction;
    };
    return std::ranges::partition_point(segments, starts_by_then) - segments.begin() - 1;
  }
  std::uint64_t value_of(const Operand& constant) const {
    const Row& row = constants[constant.offset / sizeof(Row)];
    return row.lanes[0] | (constant.bytes == 8 ? std::uint64_t{row.lanes[1]} << 32 : 0);
  }
  std::span<const Instruction> code_of(const Segment& segment) const {
    return {code.data() + segment.first, code.data() + segment.past_control()};
  }
  std::span<const Instruction> plain_code_of(const Segment& segment) const {
    return code_of(segment).first(segment.end - segment.first);
  }
  std::span<Instruction> code_of(const Segment& segment) {
    return {code.data() + segment.first, code.data() + segment.past_control()};
  }
};

}  // namespace warplab::emulator
