// Straight code as operations on vectors of eight words, from which machine code is made.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace warplab::emulator::native {

inline constexpr unsigned kWords = 8;
using Words = std::array<std::uint32_t, kWords>;

enum class Op : std::uint8_t {
  // From memory. A node's `width` is that of what is read for each word.
  kLoad,
  kLoadOne,  // the same for all words
  // On elements of the node's `width`.
  kAdd,
  kSubtract,
  kMultiply,
  kMultiplySignedHalves,
  kMultiplyUnsignedHalves,
  kShiftLeft,
  kShiftRight,
  kShiftRightSigned,
  kEqual,
  kGreater,
  kRepeatFirst,
  kAddReal,
  kSubtractReal,
  kMultiplyReal,
  kDivideReal,
  kMultiplyAdd,
  kSquareRoot,
  kRound,        // in the way of `immediate`
  kCompareReal,  // likewise
  // On words.
  kAnd,
  kOr,
  kXor,
  kChoose,  // in[2] has all bits set where in[1] is taken instead of in[0]
  kMix,     // likewise, with a bit of `immediate` for each word
  kToFloat,
  kToInteger,
  // Between words and elements twice as wide.
  kUpperHalf,
  kWidenSigned,
  kWidenUnsigned,
  kNarrow,
};

// What the offset of a load is counted from.
enum Base : std::uint8_t { kConstants, kRegisters, kWarp, kFirstSource };
inline constexpr unsigned kMostSources = 9;

struct Node;
using Value = const Node*;

struct Node {
  Op op;
  std::uint8_t width = 4;
  std::array<Value, 3> in{};
  std::int32_t immediate = 0;
  std::uint8_t base = kConstants;
  Value as_number = nullptr;  // one that differs only in which NaN it is, and is there sooner

  // The graph sets these.
  std::uint32_t index = 0;
  std::uint8_t group = 0;
  bool needs_source = false;

  bool is_load() const { return op <= Op::kLoadOne; }
};

// How often a source was read, by its first address modulo kPeriod, plus 1. The code runs only
// where that is not 0.
struct Tallies {
  static constexpr std::size_t kPeriod = 128;
  std::array<std::uint64_t, kPeriod> by_phase{};
  std::uint64_t last_first = 0;
};

// Memory that is read at fixed distances from an address.
struct Source {
  Value addresses;  // the first element, plus `to_first`, is the first address
  std::uint8_t width;
  std::int64_t to_first;
  std::int64_t lowest;
  std::int64_t highest;
  std::uintptr_t to_bytes;  // from the first address
  const bool* is_open;
  Tallies* tallies;
  bool is_large;  // too large for the processor's nearer caches
};

// While one exists, this thread's arithmetic on `Traced` values goes into it.
class Graph {
 public:
  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();
  static Graph& current();

  Value add(Node node);
  Value constant(const Words& words);
  Value load(Op op, std::uint8_t base, std::int32_t offset, std::uint8_t width = 4);
  // Null unless it has been asked for.
  Value register_at(std::int32_t offset) const;
  const Words* words_of(Value value) const;

  std::deque<Node> nodes;
  std::vector<Words> constants;
  std::uint8_t group = 0;  // which eight lanes new nodes are for

  // The code does nothing unless all of these hold.
  std::optional<std::pair<std::int32_t, std::uint32_t>> word_in_warp;  // an offset and its value
  Value zero = nullptr;
  std::vector<Source> sources;

  std::map<std::int32_t, Value> results;  // by offset among the registers

 private:
  std::map<Words, Value> constant_nodes_;
  std::map<std::tuple<Op, std::uint8_t, std::int32_t, std::uint8_t>, Value> loads_;
};

}  // namespace warplab::emulator::native
