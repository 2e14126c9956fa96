#include "emulator/observers/finding_log.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/memory/wording.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kMostFindings = 32;
constexpr std::uint64_t kReportWork = 4;

std::string name_position(const std::array<std::uint32_t, 3>& shape, std::uint64_t index) {
  const auto [x, y, z] = position_in(shape, index);
  if (shape[2] > 1) return fmt::format("({}, {}, {})", x, y, z);
  return shape[1] > 1 ? fmt::format("({}, {})", x, y) : std::to_string(x);
}

ElementType element_of(const Access& access) {
  const Type type = access.element;
  if (type.kind == Type::kFloat) return {type.bytes == 4 ? "float" : "double", type.bytes};
  if (type.bytes == 2) return {"short", 2};
  if (type.bytes >= 4) return {type.bytes == 4 ? "int" : "long", type.bytes};
  return {};
}

}  // namespace

bool FindingLog::is_new(Warp& warp, Topic kind, std::uint32_t line, std::uint32_t other_line) {
  core_.require_order();
  warp.block->work += kReportWork;
  return reported_.size() < kMostFindings &&
         reported_.insert({kind, std::min(line, other_line), std::max(line, other_line)}).second;
}

Finding& FindingLog::add(Topic kind, std::uint32_t line, std::string message,
                         std::string_view cause) {
  const SourceLine& place = source_line(core_, line);
  return core_.result.findings.emplace_back(
      Finding{kind, place.file, place.line, std::move(message), std::string(cause)});
}

const SourceLine& source_line(const Core& core, std::uint32_t line) {
  return line != 0 ? core.program->lines[line] : core.launch->launched_at;
}

std::string name_thread(const Core& core, unsigned thread, std::uint64_t block) {
  return fmt::format("thread {} of block {}", name_position(core.launch->block, thread),
                     name_position(core.launch->grid, block));
}

std::string name_lane(const Warp& warp, unsigned lane) {
  return name_thread(*warp.core, warp.thread(lane), warp.block->index);
}

std::string_view verb_for(const Access& access) {
  if (access.kind == Access::kAtomic) return "atomically updates";
  return access.kind == Access::kStore ? "writes" : "reads";
}

std::string describe(Warp& warp, Address address, const Access& access) {
  Region scratch;
  const Region* region = find_private_region(warp, address, scratch);
  if (region == nullptr) {
    const DeviceMemory& memory = *warp.core->memory;
    const Allocation* allocation = memory.nearest(address);
    return allocation != nullptr ? memory.describe(*allocation, address, element_of(access))
                                 : fmt::format("address {:#x}", address);
  }
  std::string noun = region->space == Space::kLocal ? "local array" : "parameter list";
  std::string name;
  if (region->space == Space::kShared) {
    noun = region == warp.block->shared.data() ? "dynamic shared array" : "shared array";
    name = region->variable->name;
  }
  return describe_element(static_cast<std::int64_t>(address - region->begin), region->size,
                          element_of(access), noun, name);
}

void drop_side_effects(std::vector<Finding>& findings) {
  std::vector<SourceLine> out_of_step;
  for (const Finding& finding : findings) {
    if (finding.kind == "race" || finding.kind == "barrier-divergence")
      out_of_step.emplace_back(finding.file, finding.line);
    if (finding.kind == "race") out_of_step.push_back(finding.other);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.kind == "uninitialized" &&
           std::ranges::contains(out_of_step, SourceLine{finding.file, finding.line});
  });
}

}  // namespace warplab::emulator
