// From cases and times to points.
#pragma once

#include "course/course.hpp"
#include "grading/result.hpp"

namespace warplab {

// Throws when a part lists a case that the verdict does not have.
std::vector<PartResult> score_parts(const Selection& selection, const Verdict& verdict);

// A tier counts only with the earlier tiers of its workload. A workload with no timing earns none.
Speed score_speed(const Task& task, const std::vector<Timing>& timings, const std::string& basis);

int points_for(const Speed& speed);

// False on a card whose baseline is so near its limit that no code could show the speedup asked.
bool tiers_are_reachable(const Task& task, const std::vector<Timing>& timings);

// Why measured times earn points that the emulator's estimates are far from supporting; else empty.
std::string beyond_the_estimate(const Task& task, const std::vector<Timing>& measured,
                                const std::vector<Timing>& estimated);

}  // namespace warplab
