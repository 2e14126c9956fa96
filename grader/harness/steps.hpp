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
  // For a member of a struct that is passed. Only the task's code can follow it.
  T* pointer() const { return reinterpret_cast<T*>(address); }
  // The same bytes, such as a buffer of float4 seen as floats.
  template <class Other>
  Buffer<Other> as() const {
    return {address, size * sizeof(T) / sizeof(Other), name};
  }

  Address address = 0;
  std::size_t size = 0;
  const char* name = "";
};

// What stands for a parameter of type T: a Buffer for a pointer or a reference, else the value.
template <class T>
struct Argument {
  static_assert(std::is_trivially_copyable_v<T>, "pass a class like this one by pointer");
#ifdef __aarch64__
  static_assert(sizeof(T) <= 16, "on Arm, pass a struct of over 16 bytes by pointer");
#endif

  template <std::convertible_to<T> Given>
  Argument(const Given& given) : value(static_cast<T>(given)) {}

  T value;
};

template <class T>
struct Argument<T*> {
  template <class Element>
    requires std::convertible_to<Element*, T*>
  Argument(const Buffer<Element>& buffer) : value(buffer.address) {}
  Argument(std::nullptr_t) {}

  Address value = 0;
};

template <class T>
struct Argument<T&> : Argument<T*> {
  using Argument<T*>::Argument;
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

// One thread for each element of a matrix, with x along its rows.
inline Shape covering(std::size_t rows, std::size_t columns, std::array<std::uint32_t, 2> block) {
  return {{covering(columns, block[0]).grid[0], covering(rows, block[1]).grid[0]}, block};
}

// A function that may be called with any arguments, and then keeps them in `last_passed`. So the
// compiler works out where each belongs.
extern void (*const keep_passed_arguments)();
extern thread_local host::PassedArguments last_passed;

template <class Signature>
class Entry;

template <class Result, class... Parameters>
class Entry<Result(Parameters...)> {
 public:
  static_assert(std::is_void_v<Result> || std::is_scalar_v<Result>,
                "give a struct back through a pointer");
  static_assert(sizeof...(Parameters) <= Step::kMostArguments &&
                    (sizeof(Argument<Parameters>) + ... + 0) <= 8 * Step::kMostArguments,
                "a call takes up to 16 arguments, of 128 bytes in all");

  // An extern "C" kernel of the grader's own.
  explicit Entry(std::string_view symbol) : symbol_(symbol) {}

  // A function outside any namespace. Its symbol is its name, then its parameters as the name of a
  // function type spells them: "Fv" PARAMETERS "E".
  static Entry mangled(std::string_view name) {
    const std::string type = typeid(void(Parameters...)).name();
    return Entry("_Z" + std::to_string(name.size()).append(name) + type.substr(2, type.size() - 3));
  }

  Step operator()(Argument<Parameters>... arguments) const {
    reinterpret_cast<void (*)(decltype(arguments.value)...)>(keep_passed_arguments)(
        arguments.value...);
    return {.kind = Step::Kind::kCall,
            .returns_real = std::is_floating_point_v<Result>,
            .name = to_name(symbol_),
            .arguments = last_passed.words,
            .reals = last_passed.reals};
  }

  Step launch(const Shape& shape, Argument<Parameters>... arguments) const {
    Step step{.kind = Step::Kind::kLaunch,
              .name = to_name(symbol_),
              .grid = shape.grid,
              .block = shape.block,
              .shared_bytes = shape.shared_bytes};
    std::uint8_t word = 0;
    auto start = step.starts.begin();
    [[maybe_unused]] const auto add = [&](const auto& value) {
      std::memcpy(&step.arguments[*start++ = word], &value, sizeof value);
      word += (sizeof value + 7) / 8;
    };
    (add(arguments.value), ...);
    return step;
  }

 private:
  std::string symbol_;
};

// What a call returned.
template <class T>
T result_of(const Activity& activity) {
  return value_from<T>(bytes_of(activity.returned));
}

// STUDENT(fast_sum)(in, n, out, scratch), or STUDENT(add_kernel).launch(shape, a, b, sum, n).
#define STUDENT(function) warplab::Entry<decltype(::function)>::mangled(#function)

// BASELINE(transpose).launch(...) for the kernel `baseline_transpose`, which has the parameters of
// `transpose`.
#define BASELINE(function) warplab::Entry<decltype(::function)>("baseline_" #function)

}  // namespace warplab
