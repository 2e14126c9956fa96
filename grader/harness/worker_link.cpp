#include "harness/worker_link.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

#include "harness/errors.hpp"
#include "support/guard_status.hpp"
#include "support/patience.hpp"
#include "worker/bytes.hpp"

namespace warplab {
namespace {

// The worker keeps its own time. Waiting this much longer means that it is not being run.
constexpr std::uint64_t kPatienceFactor = 10;
constexpr std::uint64_t kLeastPatienceSeconds = 120;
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

// Empty for a signal that only another process sends: a task may not send any.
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
    case SIGILL:
    case SIGTRAP:
      return fmt::format("the program died of signal {} ({})", signal, ::strsignal(signal));
    default:
      return {};
  }
}

}  // namespace

WorkerLink::WorkerLink(const Job& job) : job_(job) {
  std::array<int, 2> ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  channel_ = Descriptor(ends[0], "cannot make a socket for the worker");
  {
    const Descriptor far_end(ends[1], {});
    const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC), "cannot open /dev/null");
    process_ = std::make_unique<Process>(
        job.worker, std::map<int, int>{{0, nothing.get()},
                                       {1, output_pipe_.writer.get()},
                                       {2, output_pipe_.writer.get()},
                                       {kChannelDescriptor, far_end.get()},
                                       {kTraceDescriptor, trace_pipe_.writer.get()}});
  }
  std::string problem;
  try {
    const Response ready = converse({}, 0);
    if (ready.reply.status == 0) return;
    problem = ready.payload;
  } catch (const CaseFailure& failure) {
    problem = failure.what();
  }
  throw std::runtime_error("the worker could not start: " + problem + "\n" + output_);
}

WorkerLink::Response WorkerLink::exchange(Request request, std::string_view payload) {
  request.payload_bytes = payload.size();
  return converse(std::string(bytes_of(request)).append(payload), request.seconds);
}

WorkerLink::Response WorkerLink::converse(std::string_view outgoing, std::uint64_t seconds) {
  Patience patience(std::max(kLeastPatienceSeconds, kPatienceFactor * seconds));
  std::string incoming;
  std::array<char, 65536> chunk;
  for (;;) {
    const auto reply = value_from<Reply>(incoming);
    if (reply.payload_bytes > kMostReplyBytes) throw CaseFailure("crash", "the worker was damaged");
    if (incoming.size() >= sizeof reply && reply.status == kNoRoomNotice) {
      refused_bytes_ = reply.address;
      incoming.erase(0, sizeof reply);
      continue;
    }
    if (incoming.size() >= sizeof reply + reply.payload_bytes) {
      drain();
      return {reply, std::move(incoming.erase(0, sizeof reply))};
    }
    incoming.reserve(sizeof reply + reply.payload_bytes);
    if (patience.has_run_out()) throw Interrupted("the machine does not let the worker run");
    const short wanted = outgoing.empty() ? POLLIN : POLLIN | POLLOUT;
    std::array<pollfd, 3> watched{{{channel_.get(), wanted},
                                   {output_pipe_.reader.get(), POLLIN},
                                   {trace_pipe_.reader.get(), POLLIN}}};
    if (::poll(watched.data(), watched.size(), 200) <= 0) continue;
    if (watched[1].revents != 0 || watched[2].revents != 0) drain();
    if ((watched[0].revents & (POLLIN | POLLHUP | POLLERR)) != 0) {
      const ssize_t count = ::recv(channel_.get(), chunk.data(), chunk.size(), 0);
      if (count <= 0) report_death(seconds, patience.has_been_paused());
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

void WorkerLink::report_death(std::uint64_t seconds, bool was_paused) {
  // A worker that only closed its channel must not be waited for without end.
  Ending ending = process_->wait_or_kill(5);
  drain();
  if (job_.confined && ending.exit_code == kStoppedAtLimit) {
    throw CaseFailure("crash", "the program was stopped for using too much memory or disk");
  }
  if (job_.confined && ending.exit_code > kBySignal) ending.signal = ending.exit_code - kBySignal;
  if (ending.signal == 0) {
    throw CaseFailure("crash", fmt::format("the program called exit({})", ending.exit_code));
  }
  if (ending.signal == kOutOfTimeSignal) {
    // It may only have waited for us to read what it printed.
    if (was_paused) throw Interrupted("the grader was paused");
    throw CaseFailure("hang", fmt::format("the call did not return within {} seconds", seconds));
  }
  if (const std::string cause = cause_of(ending.signal); !cause.empty()) {
    throw CaseFailure("crash", cause);
  }
  throw Interrupted(
      fmt::format("the worker was killed from outside ({}), perhaps for lack of memory",
                  ::strsignal(ending.signal)));
}

}  // namespace warplab
