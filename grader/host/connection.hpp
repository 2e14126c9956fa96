// One end of the socket between a program and the trusted process. They take turns, so an end that
// reads first sends all that it has put.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace warplab::host {

class Connection {
 public:
  explicit Connection(int socket) : socket_(socket) {}

  // Once the other end has gone or has sent nonsense, nothing is sent, and all that is read is
  // zeros.
  bool is_open() const { return failure_ == 0; }
  int failure() const { return failure_; }  // an errno

  void put_bytes(std::span<const std::byte> bytes);
  void get_bytes(std::span<std::byte> bytes);
  void flush();
  // False when nothing has come within that many microseconds.
  bool wait(long microseconds);

  template <class... Values>
  void put(const Values&... values) {
    (put_one(values), ...);
  }
  template <class T>
  T get() {
    T value{};
    if constexpr (std::is_trivially_copyable_v<T>) {
      get_bytes(std::as_writable_bytes(std::span(&value, 1)));
    } else {
      value.resize(checked_size(get<std::uint32_t>(), sizeof value[0]));
      get_bytes(std::as_writable_bytes(std::span(value)));
    }
    return value;
  }

  // Whether to stay awake for a moment when there is nothing to read. Waking up takes far longer
  // than most answers do.
  bool spins = true;

 private:
  // Strings and vectors go with their sizes.
  template <class T>
  void put_one(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      put_bytes(std::as_bytes(std::span(&value, 1)));
    } else {
      put_one(static_cast<std::uint32_t>(value.size()));
      put_bytes(std::as_bytes(std::span(value)));
    }
  }
  std::size_t checked_size(std::size_t count, std::size_t bytes_each);
  void send(std::span<const std::byte> bytes);
  std::size_t receive(std::span<std::byte> room);

  int socket_;
  int failure_ = 0;
  std::vector<std::byte> outgoing_;
  std::vector<std::byte> incoming_;
  std::span<std::byte> unread_;
};

}  // namespace warplab::host
