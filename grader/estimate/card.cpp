#include "estimate/card.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace warplab::estimate {
namespace {

// NOLINTBEGIN(clang-diagnostic-c23-extensions)
constexpr char kH200[] = {
#embed "cards/h200.toml"
};
constexpr char kH100[] = {
#embed "cards/h100.toml"
};
// NOLINTEND(clang-diagnostic-c23-extensions)

constexpr int kOldestArchitecture = 80;
constexpr int kLargestBlock = 1024;
constexpr int kUsualSharedBytes = 48 * 1024;

}  // namespace

// Each quarter of a multiprocessor has its own registers, and gives them out eight at a time.
int warps_with_registers(int registers) {
  const int taken = (std::max(registers, 1) + 7) / 8 * 8;
  return kRegisters / kSchedulers / (taken * kWarpThreads) * kSchedulers;
}

int Card::blocks_that_fit(const BlockNeeds& needs) const {
  const std::uint64_t warps = (needs.threads + kWarpThreads - 1) / kWarpThreads;
  return static_cast<int>(std::min<std::uint64_t>(
      {static_cast<std::uint64_t>(resident_blocks), resident_threads / kWarpThreads / warps,
       shared_bytes / (needs.shared_bytes + kReservedSharedBytes),
       warps_with_registers(needs.registers) / warps}));
}

Card parse_card(std::string_view text, std::string_view file) {
  const auto fail = [&](const toml::source_region& place, std::string_view problem) {
    throw std::runtime_error(fmt::format("{}:{}: {}", file, place.begin.line, problem));
  };
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail(error.source(), error.description());
  }
  const auto require = [&](const char* key, bool holds, std::string_view wanted) {
    if (!table.contains(key))
      fail(table.source(),
           fmt::format("{} is missing. `warplab calibrate` writes a whole model", key));
    if (!holds) fail(table[key].node()->source(), fmt::format("{} must be {}", key, wanted));
  };
  Card card{table["name"].value_or("")};
  require("name", !card.name.empty(), "the card's name, in quotes");
#define WARPLAB_READ(key)                                \
  card.key = table[#key].value_or(decltype(card.key){}); \
  require(#key, card.key > 0 && std::isfinite(card.key), "a number above 0");
  WARPLAB_CARD_SIZES(WARPLAB_READ)
  WARPLAB_CARD_MEASURES(WARPLAB_READ)
#undef WARPLAB_READ
  require("architecture", card.architecture >= kOldestArchitecture, "80 or more");
  require("resident_threads", card.resident_threads >= kLargestBlock, "1024 or more");
  require("shared_bytes", card.most_shared_bytes_of_a_block() >= kUsualSharedBytes, "over 48 KiB");
  return card;
}

std::string_view shipped_card(std::string_view name) {
  if (name == "h200") return {kH200, sizeof kH200};
  if (name == "h100") return {kH100, sizeof kH100};
  return {};
}

const Card& emulated_card() {
  static const Card card = [] {
    const char* text = std::getenv(kCardVariable);
    return parse_card(text != nullptr && *text != '\0' ? text : shipped_card("h200"),
                      kCardVariable);
  }();
  return card;
}

}  // namespace warplab::estimate
