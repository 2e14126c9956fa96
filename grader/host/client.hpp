// The program's end of the connection. The thin runtime library is made of this and its neighbours.
#pragma once

#include <functional>
#include <mutex>

#include "host/messages.hpp"

namespace warplab::host {

extern thread_local cudaError_t last_error;

Stack capture_stack();
// By this thread, from its last question until it captured the stack.
extern thread_local double seconds_worked;

// While it lives, this thread has the connection to itself.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  // Whether this thread is inside the library, where a bad access is not the program's.
  static bool is_taken();
  // False in a forked child or a graph's host node, which on a card cannot use CUDA either.
  static bool is_possible();

  // Does as the trusted process says, until it returns from what was asked.
  void await_return();

  Connection& connection;
};

// Sends a question that has no answer but what the trusted process does meanwhile.
template <class... Values>
void tell(FromProgram question, const Values&... values) {
  if (!Turn::is_possible()) return;
  const Stack stack = capture_stack();
  Turn turn;
  turn.connection.put(question, stack, seconds_worked, values...);
  turn.await_return();
}

// A host function runs on a thread of its own. Since queued work is done at once, the program's
// next call waits for it.
void start_host_function(std::function<void()> function);
void await_host_function(bool however_long);

inline cudaError_t noted(cudaError_t status) {
  if (status != cudaSuccess && status != cudaErrorNotReady) last_error = status;
  return status;
}

template <std::uint16_t Number, class Signature>
struct Sent;

template <std::uint16_t Number, class Result, class... Parameters>
struct Sent<Number, Result(Parameters...)> {
  using Answer = std::conditional_t<std::is_void_v<Result>, char, Result>;

  // The program's own pointers are followed outside the turn, so that a fault there is explained.
  static Result call(Parameters... values) {
    std::tuple<Argument<Parameters>...> arguments{Argument<Parameters>(values)...};
    Answer answer{};
    if constexpr (std::is_same_v<Result, cudaError_t>) answer = cudaErrorInitializationError;
    if (Turn::is_possible()) {
      await_host_function(kFunctionNames[Number].ends_with("Synchronize"));
      const Stack stack = capture_stack();
      Turn turn;
      turn.connection.put(FromProgram::kCall, stack, seconds_worked, Number);
      std::apply([&](auto&... each) { (each.send(turn.connection), ...); }, arguments);
      turn.await_return();
      answer = turn.connection.get<Answer>();
      std::apply([&](auto&... each) { (each.receive_back(turn.connection), ...); }, arguments);
    }
    std::apply([&](auto&... each) { (each.give_back(values), ...); }, arguments);
    if constexpr (std::is_same_v<Result, cudaError_t>) noted(answer);
    return static_cast<Result>(answer);
  }
};

#define WARPLAB_SENT(function) \
  warplab::host::Sent<WARPLAB_NUMBER_OF(function), decltype(function)>::call

}  // namespace warplab::host

// The whole of warplab-host: loads and calls modules as it is told.
extern "C" [[gnu::visibility("default")]] void warplab_serve_modules();
