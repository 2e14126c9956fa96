// What all kinds of report share.
#pragma once

#include <string>
#include <string_view>

#include "emulator/execution/worker.hpp"

namespace warplab::emulator {

// False when this launch already has such a finding, or plenty. Lines index Program::lines.
bool is_news(Warp& warp, std::string_view kind, std::uint32_t line, std::uint32_t other_line = 0);

// The finding is returned so that `other` can be set.
Finding& add_finding(Warp& warp, std::string_view kind, std::uint32_t line, std::string message,
                     std::string_view cause);

// The launch's own line stands in for an unknown one.
const SourceLine& source_line(const Worker& worker, std::uint32_t line);

// "thread (3, 1) of block 12"
std::string name_thread(const Worker& worker, unsigned thread, std::uint64_t block);
std::string name_lane(const Warp& warp, unsigned lane);

}  // namespace warplab::emulator
