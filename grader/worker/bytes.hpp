// Plain structs as the bytes of a message, and back.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "worker/protocol.hpp"

namespace warplab {

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Members beyond too short a message keep their defaults.
template <class T>
T value_from(std::string_view bytes) {
  T value{};
  std::copy_n(bytes.data(), std::min(bytes.size(), sizeof value), reinterpret_cast<char*>(&value));
  return value;
}

template <class T>
std::vector<T> values_from(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
  return values;
}

inline Name to_name(std::string_view text) {
  Name name{};
  text.copy(name.data(), name.size() - 1);
  return name;
}

inline std::string from_name(const Name& name) {
  return {name.data(), ::strnlen(name.data(), name.size())};
}

}  // namespace warplab
