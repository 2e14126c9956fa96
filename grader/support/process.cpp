#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "support/descriptor.hpp"
#include "support/patience.hpp"

namespace warplab {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) entries.emplace_back(name).append("=").append(value);
  return entries;
}

// Above every number a child is given, so that placing one descriptor never closes another.
Descriptor raised_copy(int descriptor) {
  return {::fcntl(descriptor, F_DUPFD_CLOEXEC, 64), "cannot copy a file descriptor"};
}

}  // namespace

Process::Process(const Command& command, const std::map<int, int>& descriptors) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_with(command.environment);
  const std::vector<char*> argv = c_strings(arguments);
  const std::vector<char*> envp = c_strings(environment);
  std::map<int, Descriptor> sources;
  for (const auto& [number, ours] : descriptors) sources[number] = raised_copy(ours);
  Pipe failure;
  failure.writer = raised_copy(failure.writer.get());

  const std::string cannot_run = "cannot run " + command.arguments.at(0);
  id_ = ::fork();
  if (id_ < 0) throw_system_error(cannot_run);
  if (id_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (descriptors.contains(STDIN_FILENO)) ::setpgid(0, 0);
    if (const rlim_t seconds = command.processor_seconds; seconds > 0) {
      const rlimit limit{seconds, seconds};
      ::setrlimit(RLIMIT_CPU, &limit);
    }
    for (const auto& [number, source] : sources) ::dup2(source.get(), number);
    if (command.directory.empty() || ::chdir(command.directory.c_str()) == 0) {
      ::execvpe(argv[0], argv.data(), envp.data());
    }
    const char cause = static_cast<char>(errno);
    ::_exit(::write(failure.writer.get(), &cause, 1) == 1 ? 127 : 126);
  }
  failure.writer.close();
  if (std::string cause; failure.reader.read_some(cause)) {
    wait();
    errno = static_cast<unsigned char>(cause[0]);
    throw_system_error(cannot_run);
  }
}

Process::~Process() {
  kill();
  wait();
}

void Process::kill() const {
  if (id_ != 0 && ::kill(-id_, SIGKILL) != 0) ::kill(id_, SIGKILL);
}

Ending Process::wait() {
  if (id_ == 0) return ending_;
  int status = 0;
  rusage usage{};
  TEMP_FAILURE_RETRY(::wait4(id_, &status, 0, &usage));
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
    ending_.processor_seconds += static_cast<double>(time.tv_sec) + 1e-6 * time.tv_usec;
  }
  id_ = 0;
  if (WIFSIGNALED(status)) {
    ending_.signal = WTERMSIG(status);
  } else {
    ending_.exit_code = WEXITSTATUS(status);
  }
  return ending_;
}

Ending Process::wait_or_kill(double seconds) {
  constexpr int kNapMicroseconds = 500;
  siginfo_t ended{};
  for (long naps = 0; id_ != 0 && naps * kNapMicroseconds * 1e-6 < seconds; ++naps) {
    if (::waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) break;
    ::usleep(kNapMicroseconds);
  }
  kill();
  return wait();
}

Outcome run_process(const Command& command, const RunOptions& options) {
  const Descriptor input(::memfd_create("input", MFD_CLOEXEC), "cannot hold a program's input");
  input.write_all(options.input);
  ::lseek(input.get(), 0, SEEK_SET);
  std::array<Pipe, 2> pipes;
  Process process(command,
                  {{0, input.get()}, {1, pipes[0].writer.get()}, {2, pipes[1].writer.get()}});
  for (Pipe& pipe : pipes) pipe.writer.close();

  Outcome outcome;
  const std::array texts{&outcome.output, &outcome.errors};
  std::array<pollfd, 2> watched{{{pipes[0].reader.get(), POLLIN}, {pipes[1].reader.get(), POLLIN}}};
  Patience patience(options.seconds);
  while (watched[0].fd >= 0 || watched[1].fd >= 0) {
    if (options.seconds > 0 && patience.has_run_out()) {
      outcome.timed_out = true;
      process.kill();
      break;
    }
    if (::poll(watched.data(), watched.size(), 100) <= 0) continue;
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      if (watched[i].revents != 0 && !pipes[i].reader.read_some(*texts[i])) watched[i].fd = -1;
      texts[i]->resize(std::min(texts[i]->size(), options.output_bytes));
    }
    for (std::size_t end = 0;
         options.on_line && (end = outcome.output.find('\n')) != std::string::npos;) {
      options.on_line(std::string_view(outcome.output).substr(0, end));
      outcome.output.erase(0, end + 1);
    }
  }
  static_cast<Ending&>(outcome) = process.wait();
  return outcome;
}

}  // namespace warplab
