#include "harness/worker_link.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <csignal>

#include "harness/errors.hpp"
#include "worker/bytes.hpp"

namespace warplab {
namespace {

constexpr int kStartSeconds = 120;
constexpr std::size_t kMostOutputBytes = 16 << 10;
constexpr std::size_t kMostTraceBytes = 128 << 20;
constexpr std::size_t kMostReplyBytes = 256 << 20;

// Reads at most a full pipe, so that an endless writer cannot keep us here.
void read_waiting(const Descriptor& pipe, std::string& text, std::size_t most_bytes) {
  pollfd watched{pipe.get(), POLLIN};
  for (int reads = 0; reads < 16 && ::poll(&watched, 1, 0) > 0 && pipe.read_some(text); ++reads) {
    text.resize(std::min(text.size(), most_bytes));
  }
}

std::string cause_of(int signal) {
  switch (signal) {
    case SIGSEGV:
    case SIGBUS:
      return "host code crashed on a bad pointer (a segmentation fault). Only a kernel may follow "
             "a device pointer";
    case SIGABRT:
      return "the program aborted";
    case SIGFPE:
      return "host code divided an integer by zero";
    case SIGKILL:
      return "the program was killed, most likely for using too much memory";
    default:
      return fmt::format("the program died of signal {} ({})", signal, ::strsignal(signal));
  }
}

}  // namespace

WorkerLink::WorkerLink(const Command& command, int call_seconds) : call_seconds_(call_seconds) {
  std::array<int, 2> ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  channel_ = Descriptor(ends[0], "cannot make a socket for the worker");
  {
    const Descriptor far_end(ends[1], {});
    const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC), "cannot open /dev/null");
    process_ = std::make_unique<Process>(
        command, std::map<int, int>{{0, nothing.get()},
                                    {1, output_pipe_.writer.get()},
                                    {2, output_pipe_.writer.get()},
                                    {kChannelDescriptor, far_end.get()},
                                    {kTraceDescriptor, trace_pipe_.writer.get()}});
  }
  std::string problem;
  try {
    const Response ready = converse({}, kStartSeconds);
    if (ready.reply.status == 0) return;
    problem = ready.payload;
  } catch (const CaseFailure& failure) {
    problem = failure.what();
  }
  throw std::runtime_error("the worker could not start: " + problem + "\n" + output_);
}

WorkerLink::Response WorkerLink::exchange(Request request, std::string_view payload) {
  request.payload_bytes = payload.size();
  return converse(std::string(bytes_of(request)).append(payload), call_seconds_);
}

WorkerLink::Response WorkerLink::converse(std::string_view outgoing, int seconds) {
  using Steady = std::chrono::steady_clock;
  const auto deadline = Steady::now() + std::chrono::seconds(seconds);
  std::string incoming;
  std::array<char, 65536> chunk;
  for (;;) {
    const auto reply = value_from<Reply>(incoming);
    if (reply.payload_bytes > kMostReplyBytes) throw CaseFailure("crash", "the worker was damaged");
    if (incoming.size() >= sizeof reply + reply.payload_bytes) {
      drain();
      return {reply, incoming.substr(sizeof reply)};
    }
    if (Steady::now() > deadline) {
      process_->kill();
      throw CaseFailure("hang", fmt::format("the call did not return within {} seconds", seconds));
    }
    const short wanted = outgoing.empty() ? POLLIN : POLLIN | POLLOUT;
    std::array<pollfd, 3> watched{{{channel_.get(), wanted},
                                   {output_pipe_.reader.get(), POLLIN},
                                   {trace_pipe_.reader.get(), POLLIN}}};
    if (::poll(watched.data(), watched.size(), 200) <= 0) continue;
    if (watched[1].revents != 0 || watched[2].revents != 0) drain();
    if ((watched[0].revents & (POLLIN | POLLHUP | POLLERR)) != 0) {
      const ssize_t count = ::recv(channel_.get(), chunk.data(), chunk.size(), 0);
      if (count <= 0) report_death();
      incoming.append(chunk.data(), count);
    } else if ((watched[0].revents & POLLOUT) != 0) {
      const ssize_t count =
          ::send(channel_.get(), outgoing.data(), outgoing.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (count > 0) outgoing.remove_prefix(count);
    }
  }
}

void WorkerLink::drain() {
  read_waiting(output_pipe_.reader, output_, kMostOutputBytes);
  read_waiting(trace_pipe_.reader, trace_, kMostTraceBytes);
}

void WorkerLink::report_death() {
  // A worker that only closed its channel must not be waited for without end.
  const Ending ending = process_->wait_or_kill(5);
  drain();
  // A sandbox turns a signal into an exit status.
  const bool wrapped = ending.exit_code > 128 && ending.exit_code < 128 + NSIG;
  const int signal = wrapped ? ending.exit_code - 128 : ending.signal;
  killed_from_outside_ = signal == SIGKILL;
  if (signal != 0) throw CaseFailure("crash", cause_of(signal));
  throw CaseFailure("crash", fmt::format("the program called exit({})", ending.exit_code));
}

}  // namespace warplab
