#include "harness/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/errors.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string element_name(const std::string& name, std::size_t position, std::size_t columns) {
  if (columns == 0) return fmt::format("{}[{}]", name, position);
  return fmt::format("{}[row {}, column {}]", name, position / columns, position % columns);
}

std::string describe_tail(std::size_t size, std::size_t tail, std::string_view state) {
  if (tail > 1024 || tail > size / 2) {
    return fmt::format("only the first {} of {} elements are right; the rest are {}",
                       with_commas(size - tail), with_commas(size), state);
  }
  for (std::size_t block = 2; block <= 1024; block *= 2) {
    if (size % block != tail || size < block) continue;
    // Several block sizes may fit. Only one that the right part ends on exactly is certain.
    const bool certain = size % (2 * block) != tail;
    return fmt::format("only the last {} are {}{}", with_commas(tail), state,
                       certain ? fmt::format(": that is n % {}", block)
                               : ": the part that does not fill a whole block or vector");
  }
  return fmt::format("only the last {} are {}", with_commas(tail), state);
}

std::string describe_pattern(const Mismatches& wrong, const std::string& name, std::size_t size) {
  const std::string state = wrong.has_written ? "wrong" : "never written";
  if (size == 1) return name + (wrong.has_written ? " is wrong" : " was never written");
  if (wrong.count == wrong.seen)
    return wrong.has_written ? "every element of " + name + " is wrong"
                             : name + " was never written";
  const bool is_tail = wrong.right_at_first + wrong.count == wrong.seen;
  if (wrong.seen != size) {
    if (const std::size_t first = wrong.examples.front().position; is_tail && first >> 31 != 0) {
      return fmt::format("elements from about 2^{} on are {}: has a 32-bit value overflowed?",
                         first >> 32 != 0 ? 32 : 31, state);
    }
    return fmt::format("{} of {} sampled elements are {}", with_commas(wrong.count),
                       with_commas(wrong.seen), state);
  }
  if (!wrong.has_written && std::abs(1.0 * wrong.count / size - 0.5) < 0.02)
    return "half the output was never written";
  if (is_tail) return describe_tail(size, wrong.count, state);
  return fmt::format("{} of {} elements are {}", with_commas(wrong.count), with_commas(size),
                     state);
}

}  // namespace

std::string real_text(double value, bool is_float) {
  return is_float ? fmt::format("{:.9g}", value) : fmt::format("{}", value);
}

std::string bytes_text(std::string_view bytes) {
  std::string text = "the bytes";
  for (std::size_t i = 0; i < bytes.size(); ++i)
    text += fmt::format("{}{:02x}", i % 4 == 0 ? " " : "", static_cast<std::uint8_t>(bytes[i]));
  return text;
}

bool Mismatches::is_poison(std::string_view element, std::size_t position) {
  std::size_t at = position * element.size();
  return std::ranges::all_of(
      element, [&](char byte) { return byte == pattern_value<char>(Pattern::kPoisoned, 0, at++); });
}

void Mismatches::append(const Mismatches& later) {
  if (count == 0) right_at_first = seen + later.right_at_first;
  seen += later.seen;
  count += later.count;
  has_written |= later.has_written;
  if (examples.size() < kExamples) examples.append_range(later.examples);
}

void Mismatches::expect_none(const std::string& name, std::size_t size, std::size_t columns) const {
  if (count == 0) return;
  std::string message = describe_pattern(*this, name, size);
  bool saw_nan = false;
  for (const auto& [position, expected, got] :
       std::span(examples).first(std::min(examples.size(), kExamples))) {
    saw_nan |= got.ends_with("nan");
    message += fmt::format("\n{}: expected {}, got {}",
                           size == 1 ? name : element_name(name, position, columns), expected,
                           got.empty() ? "nothing" : got);
  }
  if (saw_nan)
    message += "\nNaN lies in unset outputs and around each input: was one of them read?";
  throw CaseFailure(has_written ? Topic("wrong-output") : Topic("unwritten"), message);
}

}  // namespace warplab
