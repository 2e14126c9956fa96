#include "emulator/checks/finding_log.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/checks/reports.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kMostFindings = 32;
constexpr std::uint64_t kReportWork = 4;

std::string name_position(const std::array<std::uint32_t, 3>& shape, std::uint64_t index) {
  const auto [x, y, z] = position_in(shape, index);
  if (shape[2] > 1) return fmt::format("({}, {}, {})", x, y, z);
  return shape[1] > 1 ? fmt::format("({}, {})", x, y) : std::to_string(x);
}

}  // namespace

std::uint32_t line_of(const Warp& warp, const Instruction& instruction) {
  std::uint32_t line = instruction.line;
  for (const Frame* frame = warp.frame; line == 0 && frame->caller != nullptr;
       frame = frame->caller) {
    line = warp.worker->program->code[frame->call_site->end].line;
  }
  return line;
}

bool is_news(Warp& warp, std::string_view kind, std::uint32_t line, std::uint32_t other_line) {
  Worker& worker = *warp.worker;
  worker.require_order();
  warp.block->work += kReportWork;
  return worker.reported.size() < kMostFindings &&
         worker.reported.insert({kind, std::min(line, other_line), std::max(line, other_line)})
             .second;
}

Finding& add_finding(Warp& warp, std::string_view kind, std::uint32_t line, std::string message,
                     std::string_view cause) {
  const SourceLine& place = source_line(*warp.worker, line);
  return warp.worker->result.findings.emplace_back(
      Finding{std::string(kind), place.file, place.line, std::move(message), std::string(cause)});
}

const SourceLine& source_line(const Worker& worker, std::uint32_t line) {
  return line != 0 ? worker.program->lines[line] : worker.launch->launched_at;
}

std::string name_thread(const Worker& worker, unsigned thread, std::uint64_t block) {
  return fmt::format("thread {} of block {}", name_position(worker.launch->block, thread),
                     name_position(worker.launch->grid, block));
}

std::string name_lane(const Warp& warp, unsigned lane) {
  return name_thread(*warp.worker, warp.thread(lane), warp.block->index);
}

void drop_side_effects(std::vector<Finding>& findings) {
  std::vector<SourceLine> racing;
  for (const Finding& finding : findings) {
    if (finding.kind == "race")
      racing.insert(racing.end(), {{finding.file, finding.line}, finding.other});
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.kind == "uninitialized" &&
           std::count(racing.begin(), racing.end(), SourceLine{finding.file, finding.line}) != 0;
  });
}

}  // namespace warplab::emulator
