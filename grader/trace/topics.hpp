// The words that sort findings, failures and advice. They stand in reports and in lab.toml.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace warplab {

// clang-format off
inline constexpr auto kTopicNames = std::to_array<std::string_view>({
    // Of findings. A `doubt` may only come of leaving work out, and proves nothing.
    "api-error", "barrier-divergence", "doubt", "hang", "host-pointer", "invalid-launch", "leak",
    "misaligned", "out-of-bounds", "overflow", "race", "uninitialized", "use-after-free",
    // Of failed cases.
    "crash", "cuda-error", "host-work", "input-changed", "missing-function", "not-repeatable",
    "technique", "unwritten", "wrong-output",
    // Of advice, and of the parts of a time.
    "allocations", "atomics", "bandwidth", "bank-conflicts", "barriers", "block-size", "cache",
    "coalescing", "constant", "copies", "divergence", "doubles", "host-code", "instructions",
    "launch-size", "launches", "loads-in-flight", "local-memory", "occupancy", "special-functions",
    // Of a whole task.
    "slow", "passed", "failed", "not-started", "missing", "compile-error", "not-allowed", "ungraded",
    "error", "unsupported",
});
// clang-format on

// A finding's kind, or what a failure or a piece of advice is about. A mistyped one does not
// compile.
class Topic {
 public:
  constexpr Topic() = default;
  consteval Topic(const char* name) : index_(index_of(name)) {
    if (index_ == kTopicNames.size()) throw std::invalid_argument("no such topic");
  }

  static std::optional<Topic> named(std::string_view name) {
    Topic topic;
    topic.index_ = index_of(name);
    return topic.index_ < kTopicNames.size() ? std::optional(topic) : std::nullopt;
  }

  constexpr std::string_view name() const { return kTopicNames[index_]; }
  std::string text() const { return std::string(name()); }

  friend constexpr bool operator==(Topic a, Topic b) { return a.index_ == b.index_; }
  friend constexpr bool operator<(Topic a, Topic b) { return a.index_ < b.index_; }

 private:
  static constexpr std::size_t index_of(std::string_view name) {
    return std::ranges::find(kTopicNames, name) - kTopicNames.begin();
  }

  std::size_t index_ = 0;
};

// It and those after it only label lines in reports, so no hint can ask for them.
inline constexpr Topic kFirstLabel = "error";

}  // namespace warplab
