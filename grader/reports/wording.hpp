// What terminal text and pages say alike. Everything here is plain text, not yet made safe.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grading/result.hpp"

namespace warplab {

std::string duration_text(double seconds);  // "287 µs"
// With enough digits to tell the timing from each tier that it misses.
std::string duration_text(double seconds, const Timing& timing, const Speed& speed);
// "2.4×". It never shows a tier as reached that is not, or the other way round.
std::string speedup_text(double speedup, const Speed& speed = {});
// "memory bandwidth 60% (line 9), too few loads in flight 38% (line 9)"
std::string limits_text(std::span<const TimeShare> shares, std::size_t most);

std::string counted(std::uint64_t count, std::string_view noun);  // "1 case", "3 cases"

std::string score_text(const TaskResult& result);    // "30/70"
std::string total_text(const Report& report);        // "430/500 points"
std::string verdict_text(const TaskResult& result);  // "fails 3 of 14 cases"
std::string backend_text(const Report& report);      // "the emulator", "the GPU (NVIDIA H100)"

// "67,108,864 floats: 287 µs estimated, 93× the baseline, 89% of copy bandwidth"
std::string timing_text(const Timing& timing, const Speed& speed);

std::string part_text(const PartResult& part, const TaskResult& result);  // "3 of 4 cases passed"

// A tier with no workload of its own is on the first.
bool is_tier_of(const TierResult& tier, const Timing& timing, const Speed& speed);

std::string other_line_role(const Finding& finding);  // "Freed at"

// All that can be pinned to a line: the emulator's findings, compile errors, the first TODO.
std::vector<Finding> problems_of(const TaskResult& result);

// The source that a finding's path names, if it is one of these.
std::optional<SourceFile> find_source(const std::vector<SourceFile>& sources,
                                      const std::string& path);
// The same from the disk, if it is a file that can be read.
std::optional<SourceFile> load_source(const std::string& path);

}  // namespace warplab
