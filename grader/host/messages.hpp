// What a program and the trusted process say to each other. After each tag come the values that
// its comment lists. The trusted side believes none of it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "host/connection.hpp"
#include "host/functions.hpp"

namespace warplab::host {

// High, so that a program which opens files of its own does not meet them.
inline constexpr int kSocketDescriptor = 200;
inline constexpr int kMemoryDescriptor = 201;  // holds managed and pinned memory

enum class FromProgram : std::uint8_t {
  kNothing,  // the program has gone
  kDone,  // when ready; after ToProgram::kLoad, with an error text; after kCall, with a CallOutcome
  kImage,  // an Image, and its path
  // The others start with a Stack and the seconds worked since the last one, and end with
  // ToProgram::kReturn.
  kCall,    // the function's number, and its arguments -> the result, and what they point to
  kLaunch,  // a Launch, and the bytes of its arguments -> a status
  kParameterSizes,  // a kernel -> a vector of sizes
  kTouch,           // a Touch of memory that is busy
  kOverrun,         // a Touch, and the HostBuffer that it is outside of
  kFault,           // the address of a segmentation fault
  kStuck,           // a host function has not returned
};

enum class ToProgram : std::uint8_t {
  kNothing,
  kReturn,        // between calls of a module, it asks for a kDone
  kLoad,          // the path of a module
  kCall,          // whether it is not timed, and a ModuleCall
  kRead,          // a Range -> its bytes
  kWrite,         // a Range, and its bytes
  kCheck,         // a Range -> the HostBuffer that it overruns, if any
  kPrint,         // for stdout, then for stderr
  kMap,           // a Range, and its offset in the shared file
  kUnmap,         // a Range
  kForbid,        // a Range that is out of bounds
  kBusy,          // a Touch that queued work makes
  kNotBusy,       // undoes all of those
  kExit,          // a status
  kHostFunction,  // of a graph, and its argument -> kDone
};

// Return addresses, innermost first.
using Stack = std::vector<std::uint64_t>;

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
};

struct Touch {
  Range range;
  std::uint64_t writes = 0;
};

// An executable or a shared object with CUDA code.
struct Image {
  Range range;
  std::uint64_t load_bias = 0;
};

struct HostBuffer {
  enum Kind : std::uint64_t { kNone, kUnknown, kStack, kGlobal, kHeap, kFreed };
  Kind kind = kNone;
  Range range;
  std::array<char, 64> name{};
};

struct Launch {
  const void* kernel = nullptr;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  int cooperative = 0;
  int in_clusters = 0;

  // The others tune scheduling and caches, and change no result.
  void take_attributes(const cudaLaunchConfig_t& config) {
    for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
      if (attribute.id == cudaLaunchAttributeCooperative) cooperative = attribute.val.cooperative;
      if (attribute.id == cudaLaunchAttributeClusterDimension) in_clusters = 1;
    }
  }
};

// How an argument crosses. A handle, or a pointer to untyped bytes, stays an address in the
// program. What any other pointer points to is copied, so the trusted side never follows one of the
// program's.
template <class T>
struct Argument {
  Argument() = default;
  explicit Argument(T given) : value(std::move(given)) {}
  void send(Connection& to) const { to.put(value); }
  void receive(Connection& from) { value = from.get<T>(); }
  T local() { return value; }
  void send_back(Connection&) const {}
  void receive_back(Connection&) {}
  void give_back(T) const {}

  T value{};
};

template <class T>
constexpr bool kIsNode = std::is_same_v<std::remove_const_t<T>, cudaGraphNode_t>;

template <class T>
  requires(!kIsNode<T> && requires { sizeof(T); })
struct Argument<T*> {
  Argument() = default;
  explicit Argument(T* given) : is_given(given != nullptr ? 1 : 0) {
    if (given != nullptr) value = *given;
  }
  void send(Connection& to) const { to.put(is_given, value); }
  void receive(Connection& from) {
    is_given = from.get<char>();
    value = from.get<decltype(value)>();
  }
  T* local() { return is_given != 0 ? &value : nullptr; }
  void send_back(Connection& to) const { to.put(value); }
  void receive_back(Connection& from) { value = from.get<decltype(value)>(); }
  void give_back(T* given) const {
    if constexpr (!std::is_const_v<T>) {
      if (given != nullptr) *given = value;
    }
  }

  char is_given = 0;
  std::remove_const_t<T> value{};
};

// Nodes come in lists whose length is another argument, so these stay addresses too.
template <class T>
  requires kIsNode<T>
struct Argument<T*> : Argument<std::uintptr_t> {
  Argument() = default;
  explicit Argument(T* given) : Argument<std::uintptr_t>(reinterpret_cast<std::uintptr_t>(given)) {}
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): it is never used as its base.
  T* local() { return reinterpret_cast<T*>(value); }
  void give_back(T*) const {}
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

template <>
struct Argument<const char*> : Argument<std::string> {
  using Argument<std::string>::Argument;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it is never used as its base.
  const char* local() { return value.c_str(); }
  void give_back(const char*) const {}
};

}  // namespace warplab::host
