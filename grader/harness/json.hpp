// nlohmann/json conversions for the parts of a verdict. Heavy: include it sparingly.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/verdict.hpp"
#include "trace/json.hpp"

// A missing key leaves its member at the default, so later releases can add members.
#define WARPLAB_JSON(Type, ...) NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, __VA_ARGS__)

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& value, const std::optional<T>& maybe) {
    if (maybe) value = *maybe;
  }
  static void from_json(const json& value, std::optional<T>& maybe) {
    if (!value.is_null()) maybe = value.get<T>();
  }
};

namespace warplab {

WARPLAB_JSON(Advice, topic, file, line, message)
WARPLAB_JSON(Failure, test, topic, message)
WARPLAB_JSON(Timing, name, description, limit_name, seconds, baseline_seconds, limit_seconds,
             spread, rounds, estimate, advice)
WARPLAB_JSON(Chart::Series, name, values)
WARPLAB_JSON(Chart, x_label, y_label, x, series)
WARPLAB_JSON(PointerGraph::Node, label, place, parent, field)
WARPLAB_JSON(PointerGraph, nodes)

// Programs print any bytes they like; what is not UTF-8 becomes U+FFFD.
inline std::string json_text(const nlohmann::json& value, int indent = -1) {
  return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace warplab
