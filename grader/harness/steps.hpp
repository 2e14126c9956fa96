// Calls and launches, checked by the compiler against a lab's interface.
#pragma once

#include <algorithm>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "worker/bytes.hpp"

namespace warplab {

using Steps = std::vector<Step>;

// Elements in the worker's memory.
template <class T>
struct Buffer {
  Address address = 0;
  std::size_t size = 0;
  const char* name = "";
};

// What stands for a parameter of type T: a Buffer for a pointer, else the value.
template <class T>
struct Argument {
  template <std::convertible_to<T> Given>
  Argument(Given value) {
    const T converted = static_cast<T>(value);
    bits = value_from<std::uint64_t>(bytes_of(converted));
  }

  std::uint64_t bits;
};

template <class T>
struct Argument<T*> {
  template <class Element, class = std::enable_if_t<std::is_convertible_v<Element*, T*>>>
  Argument(const Buffer<Element>& buffer) : bits(buffer.address) {}

  std::uint64_t bits;
};

struct Shape {
  std::array<std::uint32_t, 2> grid;
  std::array<std::uint32_t, 2> block;
  std::uint32_t shared_bytes = 0;
};

// One thread for each of `count` elements.
inline Shape covering(std::size_t count, std::uint32_t threads = 256) {
  const std::size_t blocks = std::max<std::size_t>(1, (count + threads - 1) / threads);
  return {{static_cast<std::uint32_t>(blocks), 1}, {threads, 1}};
}

template <class Signature>
class Entry;

template <class Result, class... Parameters>
class Entry<Result(Parameters...)> {
 public:
  static_assert(sizeof...(Parameters) <= Step::kMostArguments);
  static_assert((std::is_scalar_v<Parameters> && ...), "pass structures by pointer");
  static_assert(!std::is_floating_point_v<Result> && !std::is_class_v<Result>);

  // An extern "C" kernel of the grader's own.
  explicit Entry(std::string_view symbol) : symbol_(symbol) {}

  // A function outside any namespace. Its symbol is its name, then its parameters as the name of a
  // function type spells them: "Fv" PARAMETERS "E".
  static Entry mangled(std::string_view name) {
    const std::string type = typeid(void(Parameters...)).name();
    return Entry("_Z" + std::to_string(name.size()).append(name) + type.substr(2, type.size() - 3));
  }

  Step operator()(Argument<Parameters>... arguments) const {
    Step step{
        .kind = Step::Kind::kCall, .name = to_name(symbol_), .arguments = {arguments.bits...}};
    [[maybe_unused]] int position = 0;
    ((step.floating |= std::is_floating_point_v<Parameters> << position++), ...);
    return step;
  }

  Step launch(const Shape& shape, Argument<Parameters>... arguments) const {
    Step step = (*this)(arguments...);
    step.kind = Step::Kind::kLaunch;
    step.grid = shape.grid;
    step.block = shape.block;
    step.shared_bytes = shape.shared_bytes;
    return step;
  }

 private:
  std::string symbol_;
};

// STUDENT(fast_sum)(in, n, out, scratch), or STUDENT(add_kernel).launch(shape, a, b, sum, n).
#define STUDENT(function) warplab::Entry<decltype(::function)>::mangled(#function)

}  // namespace warplab
