// Pictures of speed, and of a structure on the device.
#pragma once

#include <string>

#include "grading/result.hpp"

namespace warplab {

// For each workload: the baseline, the tiers, the limit and the student's time, slowest first.
std::string speed_ladders_html(const Speed& speed);

// The x values stand at equal distances. `basis` is "measured" or "estimated".
std::string chart_html(const Chart& chart, const std::string& basis);

std::string pointer_graph_html(const PointerGraph& graph);

}  // namespace warplab
