#include "host/connection.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>

namespace warplab::host {
namespace {

constexpr std::size_t kBufferBytes = 32 << 10;
constexpr std::size_t kLongestList = 128 << 20;
constexpr std::chrono::microseconds kLongestSpin(60);

}  // namespace

// Both make the system call themselves: AddressSanitizer would check the library's version.
void Connection::send(std::span<const std::byte> bytes) {
  while (!bytes.empty() && is_open()) {
    const long sent = TEMP_FAILURE_RETRY(
        ::syscall(SYS_sendto, socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL, nullptr, 0));
    if (sent < 0) failure_ = errno;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
}

std::size_t Connection::receive(std::span<std::byte> room) {
  const auto stop_spinning = std::chrono::steady_clock::now() + kLongestSpin;
  while (is_open()) {
    const int flags = spins && std::chrono::steady_clock::now() < stop_spinning ? MSG_DONTWAIT : 0;
    const long got =
        ::syscall(SYS_recvfrom, socket_, room.data(), room.size(), flags, nullptr, nullptr);
    if (got > 0) return got;
    if (got == 0 || (errno != EAGAIN && errno != EINTR)) failure_ = got == 0 ? EPIPE : errno;
    ::sched_yield();
  }
  std::ranges::fill(room.first(failure_ == EFAULT ? 0 : room.size()), std::byte{});
  return room.size();
}

void Connection::flush() {
  send(outgoing_);
  outgoing_.clear();
}

void Connection::put_bytes(std::span<const std::byte> bytes) {
  if (outgoing_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) return send(bytes);
  outgoing_.insert(outgoing_.end(), bytes.begin(), bytes.end());
}

void Connection::get_bytes(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (unread_.empty()) {
      flush();
      if (bytes.size() >= kBufferBytes) {
        bytes = bytes.subspan(receive(bytes));
        continue;
      }
      incoming_.resize(kBufferBytes);
      unread_ = std::span(incoming_).first(receive(incoming_));
    }
    const std::size_t count = std::min(bytes.size(), unread_.size());
    std::copy_n(unread_.begin(), count, bytes.begin());
    unread_ = unread_.subspan(count);
    bytes = bytes.subspan(count);
  }
}

bool Connection::wait(long microseconds) {
  flush();
  pollfd watched{socket_, POLLIN};
  const timespec patience{.tv_nsec = microseconds * 1000};
  return !unread_.empty() || ::ppoll(&watched, 1, &patience, nullptr) > 0;
}

std::size_t Connection::checked_size(std::size_t count, std::size_t bytes_each) {
  if (count * bytes_each > kLongestList) failure_ = EMSGSIZE;
  return is_open() ? count : 0;
}

}  // namespace warplab::host
