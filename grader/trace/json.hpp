// nlohmann/json conversions for every trace type, with the members' own names as keys.
// Templates over the JSON type, so that only files which use them pay for the library.
#pragma once

#include "trace/fields.hpp"

namespace warplab {

template <class Json>
void to_json(Json& json, const std::same_as<Topic> auto& topic) {
  json = topic.text();
}

// A lab's own checks were once free to make topics up.
template <class Json>
void from_json(const Json& json, Topic& topic) {
  topic = Topic::named(json.template get<std::string>()).value_or(kFirstLabel);
}

template <class Json, TraceRecord T>
void to_json(Json& json, const T& record) {
  for_each_field<T>([&](const char* name, auto member) { json[name] = record.*member; });
}

// A missing key leaves its member as it was.
template <class Json, TraceRecord T>
void from_json(const Json& json, T& record) {
  for_each_field<T>([&](const char* name, auto member) {
    if (json.contains(name)) json.at(name).get_to(record.*member);
  });
}

}  // namespace warplab
