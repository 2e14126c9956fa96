#include "harness/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kExamplesShown = 3;

std::size_t position_of(const Observed& observed, std::size_t index) {
  return observed.positions.empty() ? index : observed.positions[index];
}

std::string element_name(const Observed& observed, std::size_t position) {
  if (observed.size == 1) return observed.name;
  if (observed.columns == 0) return fmt::format("{}[{}]", observed.name, position);
  return fmt::format("{}[row {}, column {}]", observed.name, position / observed.columns,
                     position % observed.columns);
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

// `wrong` indexes the observed values, ascending.
std::string describe_pattern(const Observed& observed, const std::vector<std::size_t>& wrong,
                             bool all_unwritten) {
  const std::size_t seen = observed.values.size();
  const std::string state = all_unwritten ? "never written" : "wrong";
  if (!observed.summary.empty()) return observed.summary + state;
  if (seen == 1) return observed.name + (all_unwritten ? " was never written" : " is wrong");
  if (wrong.size() == seen) {
    return all_unwritten ? observed.name + " was never written"
                         : "every element of " + observed.name + " is wrong";
  }
  const bool is_tail = wrong.front() + wrong.size() == seen;
  if (!observed.positions.empty()) {
    if (is_tail && observed.positions[wrong.front()] >= std::size_t{1} << 31) {
      return fmt::format("elements from about 2^{} on are {}: has a 32-bit value overflowed?",
                         observed.positions[wrong.front()] >> 32 != 0 ? 32 : 31, state);
    }
    return fmt::format("{} of {} sampled elements are {}", with_commas(wrong.size()),
                       with_commas(seen), state);
  }
  if (all_unwritten && std::abs(1.0 * wrong.size() / seen - 0.5) < 0.02) {
    return "half the output was never written";
  }
  if (is_tail) return describe_tail(seen, wrong.size(), state);
  return fmt::format("{} of {} elements are {}", with_commas(wrong.size()), with_commas(seen),
                     state);
}

}  // namespace

void expect_observed(const Observed& observed, const Reference& reference) {
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < observed.values.size(); ++i) {
    if (!reference(position_of(observed, i)).allows(observed.values[i])) wrong.push_back(i);
  }
  if (wrong.empty()) return;

  const bool all_unwritten =
      std::all_of(wrong.begin(), wrong.end(), [&](std::size_t i) { return observed.unwritten[i]; });
  std::string message = describe_pattern(observed, wrong, all_unwritten);
  bool saw_nan = false;
  for (std::size_t shown = 0; shown < std::min(wrong.size(), kExamplesShown); ++shown) {
    const std::size_t i = wrong[shown];
    const std::size_t position = position_of(observed, i);
    saw_nan |= !observed.unwritten[i] && std::isnan(observed.values[i]);
    message +=
        fmt::format("\n{}: expected {:.9g}, got {}", element_name(observed, position),
                    reference(position).value,
                    observed.unwritten[i] ? "nothing" : fmt::format("{:.9g}", observed.values[i]));
  }
  if (saw_nan)
    message += "\nNaN lies in unset outputs and around each input: was one of them read?";
  throw CaseFailure(all_unwritten ? Topic("unwritten") : Topic("wrong-output"), message);
}

}  // namespace warplab
