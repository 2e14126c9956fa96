#include "reports/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kColumns = 80;
constexpr std::string_view kEraseLine = "\r\033[K";

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return ::isatty(descriptor) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

std::string TextStyle::paint(Ink ink, std::string_view text) const {
  if (!color) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(ink), text);
}

bool wants_color(int descriptor) {
  const char* refused = std::getenv("NO_COLOR");
  return is_terminal(descriptor) && (refused == nullptr || *refused == '\0');
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const unsigned char byte : text) {
    // U+0080 to U+009F are controls too: U+009B acts as ESC [.
    if (byte >= 0x80 && byte < 0xa0 && safe.ends_with('\xc2')) {
      safe.back() = ' ';
    } else {
      safe += byte < ' ' || byte == 0x7f ? ' ' : static_cast<char>(byte);
    }
  }
  return safe;
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (text[bytes] & 0xc0) == 0x80) --bytes;
  return std::string(text.substr(0, bytes)) + " ...";
}

std::string wrapped(std::string_view text, std::size_t indent) {
  std::string lines;
  for (std::size_t room = kColumns; text.size() > room; room = kColumns - indent) {
    std::size_t space = text.rfind(' ', room);
    if (space == std::string_view::npos) space = text.find(' ');
    if (space == std::string_view::npos) break;
    lines.append(text.substr(0, space)).append("\n").append(indent, ' ');
    text.remove_prefix(space + 1);
  }
  return lines.append(text);
}

Progress::Progress(std::string activity, std::size_t total)
    : activity_(std::move(activity)), total_(total) {}

Progress::~Progress() {
  if (is_terminal(STDERR_FILENO)) std::fputs(kEraseLine.data(), stderr);
}

void Progress::show(const std::string& job, const std::string& step) {
  const std::lock_guard lock(mutex_);
  running_[job] = step;
  draw();
}

void Progress::finish(const std::string& job) {
  const std::lock_guard lock(mutex_);
  running_.erase(job);
  ++finished_;
  draw();
}

void Progress::say(const std::string& text) {
  const std::lock_guard lock(mutex_);
  fmt::print(stderr, "{}{}", is_terminal(STDERR_FILENO) ? kEraseLine : "", text);
  draw();
}

void Progress::draw() const {
  if (!is_terminal(STDERR_FILENO)) return;
  std::vector<std::string> jobs;
  jobs.reserve(running_.size());
  for (const auto& [job, step] : running_)
    jobs.push_back(step.empty() ? job : fmt::format("{}: {}", job, step));
  // A line that wraps could not be erased.
  const std::string line =
      fmt::format("{} [{}/{}] {}", activity_, finished_, total_, join(jobs, ", "));
  fmt::print(stderr, "{}{}", kEraseLine, shortened(printable(line), 72));
}

}  // namespace warplab
