#include "emulator/runtime/line_table.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>

#include "support/text.hpp"

namespace warplab::emulator {

// Not support's Process, whose child dies with the thread that started it: here that is any thread
// of the user's program.
void LineTable::start_tool() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("cannot talk to addr2line");
  }
  tool_ = Descriptor(ends[0], "");
  const Descriptor far_end(ends[1], "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  // The shell disowns the tool, or a program that waits for all its children would never end.
  const std::array<const char*, 6> arguments{"/bin/sh", "-c", R"("$0" -ia -e "$1" <&1 &)",
                                             WARPLAB_ADDR2LINE, image_path_.c_str()};
  std::array<char*, 1> no_environment{};
  pid_t shell = 0;
  if (posix_spawn(&shell, arguments[0], &actions, nullptr,
                  const_cast<char* const*>(arguments.data()), no_environment.data()) == 0) {
    waitpid(shell, nullptr, 0);
  }
  posix_spawn_file_actions_destroy(&actions);
}

// An answer has any number of lines, so the echo of a second question, address 0, marks its end.
std::string LineTable::ask(std::uintptr_t file_address) {
  constexpr std::string_view kEndMark = "\n0x0000000000000000\n";
  if (tool_.get() < 0) start_tool();
  const std::string question = fmt::format("{:#x}\n0\n", file_address);
  std::string answer;
  if (send(tool_.get(), question.data(), question.size(), MSG_NOSIGNAL) < 0) return answer;
  const auto is_whole = [&] {
    const std::size_t mark = answer.find(kEndMark);
    return mark != std::string::npos && answer.find(':', mark) != std::string::npos &&
           answer.back() == '\n';
  };
  while (!is_whole() && tool_.read_some(answer)) continue;
  answer.erase(std::min(answer.size(), answer.find(kEndMark)));
  return answer;
}

std::vector<SourceLine> LineTable::lines_at(std::uintptr_t file_address) try {
  const std::string answer = ask(file_address);
  std::vector<SourceLine> lines;
  for (const std::string_view text : split_lines(answer)) {
    // "/home/a.cu:12 (discriminator 3)", or "??:?", or the address asked about.
    const std::size_t colon = text.rfind(':');
    const int number = std::atoi(std::string(text.substr(colon + 1)).c_str());
    if (number > 0) lines.push_back({std::string(text.substr(0, colon)), number});
  }
  return lines;
} catch (const std::system_error&) {
  return {};
}

}  // namespace warplab::emulator
