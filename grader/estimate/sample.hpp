// What the emulator records of a launch, for an estimate: the ways of a few blocks' warps through
// the PTX, and the memory that they touched.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/trace.hpp"

namespace warplab::estimate {

// A kernel's PTX, cut into the emulator's segments of straight code.
struct Outline {
  // In the order of how well they show what the assembler has made of a segment.
  enum Role : std::uint8_t { kBranch, kCall, kExpanded, kPlain, kLasting };
  struct Statement {
    std::uint32_t ptx_line = 0;
    std::uint32_t segment = 0;
    std::uint32_t source_line = 0;  // into `lines`
    Role role = kExpanded;
    std::uint8_t requests = 0;
    bool is_atomic = false;
    bool may_be_constant = false;
    bool may_be_local = false;
  };

  std::vector<Statement> statements;  // by rising line
  std::vector<bool> starts_round;     // by segment: see MachineProgram
  std::vector<bool> repeats;          // by segment: whether it is in a loop
  std::vector<SourceLine> lines;
};

// The part of a request that lies in one line of global memory.
struct LineUse {
  std::uint64_t line = 0;    // its address over kLineBytes
  std::uint32_t words = 0;   // a bit for each
  std::uint8_t turns = 0;    // for atomics: the most lanes at one address, summed over the sectors
  std::uint8_t repeats = 0;  // and in the whole line
};

struct Request {
  enum Space : std::uint8_t { kGlobal, kShared, kConstant, kLocal };
  enum Kind : std::uint8_t { kLoad, kStore, kAtomic };

  std::uint32_t statement = 0;
  Space space = kGlobal;
  Kind kind = kLoad;
  std::uint8_t passes = 1;            // the most words in one bank; of constants, the addresses
  std::uint8_t ideal_passes = 1;      // were they spread evenly
  std::uint8_t lanes_at_bank = 1;     // for atomics, the most
  std::uint8_t lanes_at_address = 1;  // likewise
  bool is_of_floats = false;
  bool skips_l1 = false;
  bool is_scattered = false;  // its addresses go up and down, as random ones do
  std::uint8_t line_count = 0;
  std::uint32_t first_line = 0;  // in WarpSample::lines
  std::uint64_t buffer = 0;      // the allocation's address
};

// Of a long loop, only the first trips are here.
struct WarpSample {
  std::vector<std::uint32_t> segments;
  std::vector<Request> requests;
  std::vector<LineUse> lines;
  std::vector<std::uint32_t> runs;  // by segment, with the trips left out
};

struct BlockSample {
  std::uint64_t index = 0;
  std::uint64_t work = 0;
  std::vector<WarpSample> warps;
};

// The part of a buffer that a launch touches.
struct Span {
  std::uint64_t buffer = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool is_on_host = false;
};

}  // namespace warplab::estimate
