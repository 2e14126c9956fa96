// Pictures of an estimate: what its time goes on, and what each stream does when.
#pragma once

#include <span>
#include <string>

#include "trace/trace.hpp"

namespace warplab {

// A bar for each limit.
std::string limits_html(std::span<const TimeShare> shares);

// Empty when the card does fewer than two things.
std::string timeline_html(const Estimate& estimate);

}  // namespace warplab
