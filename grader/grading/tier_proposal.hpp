// Tiers that lie in the gaps between the times of several versions of a task.
#pragma once

#include "course/course.hpp"
#include "harness/verdict.hpp"

namespace warplab {

// Times closer than this factor could change places from one card, or estimate, to the next.
inline constexpr double kSmallestGap = 1.3;

// For the versions' timings of all workloads, in any order. The tiers share `points` evenly.
std::vector<Tier> propose_tiers(const std::vector<Timing>& timings, int points);

// As in lab.toml.
std::string tiers_text(const std::vector<Tier>& tiers);

}  // namespace warplab
