// The contents of a large buffer of the grader's, worked out when they are read. Only changes are
// stored, so gigabytes of input cost no memory, and accesses need no race records.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "emulator/memory/zeroed_bytes.hpp"

namespace warplab::emulator {

class StandIn {
 public:
  // Gives the first contents of 4-byte words, from the word of that number on.
  using Contents = std::function<void(std::uint64_t first, std::span<std::uint32_t> words)>;

  struct State {
    bool written = false;
    bool read_a_lost_word = false;  // so what was computed from it means nothing
  };

  // A buffer of more words than this keeps the writes to only some pages: both ends, and others at
  // even steps between.
  static constexpr std::uint64_t kMostWordsKept = std::uint64_t{1} << 27;
  static constexpr std::uint64_t kPageWords = 256;
  static constexpr std::uint64_t kPagesApart = 4099;
  static constexpr bool keeps(std::uint64_t word, std::uint64_t words) {
    const std::uint64_t page = word / kPageWords;
    return words <= kMostWordsKept || page % kPagesApart == 0 || page + 1 >= words / kPageWords;
  }
  static constexpr std::uint64_t kept_near(std::uint64_t word, std::uint64_t words) {
    return keeps(word, words) ? word : word - word / kPageWords % kPagesApart * kPageWords;
  }

  StandIn(std::size_t bytes, Contents contents);

  // Several threads may call these at once, with `in_order` false. They then do nothing, and give
  // false, where the outcome could depend on which thread is first.
  bool read(std::size_t offset, std::span<std::byte> bytes, bool in_order);
  bool write(std::size_t offset, std::span<const std::byte> bytes, bool in_order);

  void expect_sparse_use() { changes_.expect_sparse_use(); }
  State state() const { return {written_, read_a_lost_word_}; }

 private:
  std::uint64_t words_;
  Contents contents_;
  ZeroedBytes changes_;  // each word, exclusive-or its first value
  std::atomic<bool> read_ = false;
  std::atomic<bool> written_ = false;
  std::atomic<bool> read_a_lost_word_ = false;
};

}  // namespace warplab::emulator
