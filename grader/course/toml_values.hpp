// Values from a course's TOML files. Each function throws "file:line: what is wrong".
#pragma once

#include <fmt/core.h>
#include <toml++/toml.h>

#include <stdexcept>

#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab {

inline constexpr int kMostPoints = 10'000;

[[noreturn]] inline void refuse(const toml::source_region& place, std::string_view reason) {
  throw std::runtime_error(
      fmt::format("{}:{}: {}", place.path ? *place.path : "", place.begin.line, reason));
}

inline void allow_only(const toml::table& table, const std::vector<std::string>& keys) {
  for (const auto& [key, value] : table) {
    if (std::count(keys.begin(), keys.end(), key.str()) > 0) continue;
    refuse(value.source(), fmt::format("unknown key '{}'.{} The keys here are {}.", key.str(),
                                       suggestion(key.str(), keys), join(keys, ", ")));
  }
}

inline const toml::node& required(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) refuse(table.source(), fmt::format("'{}' is missing", key));
  return *table.get(key);
}

inline std::string text_of(const toml::node& node) {
  std::string text(trim(node.value_or(std::string_view())));
  if (text.empty()) refuse(node.source(), "expected some text in quotes");
  return text;
}

inline int points_in(const toml::node& node) {
  const std::int64_t points = node.value_exact<std::int64_t>().value_or(-1);
  if (points < 0 || points > kMostPoints) {
    refuse(node.source(), fmt::format("points must be a whole number from 0 to {}", kMostPoints));
  }
  return static_cast<int>(points);
}

inline std::vector<const toml::node*> list_of(const toml::table& table, std::string_view key) {
  std::vector<const toml::node*> items;
  if (const toml::node* node = table.get(key)) {
    if (!node->is_array()) refuse(node->source(), fmt::format("'{}' must be a list", key));
    for (const toml::node& item : *node->as_array()) items.push_back(&item);
  }
  return items;
}

inline toml::table parse_file(const fs::path& path) {
  try {
    return toml::parse(from_utf16(read_file(path)), path.string());
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
}

}  // namespace warplab
