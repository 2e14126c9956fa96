#include "emulator/runtime/line_table.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>

#include "support/text.hpp"

namespace warplab::emulator {

void LineTable::start_tool() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("cannot talk to addr2line");
  }
  tool_ = Descriptor(ends[0], "");
  const Descriptor far_end(ends[1], "");
  const Descriptor nothing(::open("/dev/null", O_WRONLY | O_CLOEXEC), "cannot open /dev/null");
  process_.emplace(Command{{WARPLAB_ADDR2LINE, "-ia", "-e", image_path_}},
                   std::map<int, int>{{0, far_end.get()}, {1, far_end.get()}, {2, nothing.get()}});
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
