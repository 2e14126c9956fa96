// The trace as the emulator appends it, an event at a time, so that a crash loses nothing.
// Binary, because a program may launch 100,000 kernels. Only this build reads what it wrote.
#pragma once

#include <string>
#include <string_view>

#include "trace/trace.hpp"

namespace warplab {

// Names the file descriptor to which the emulator appends.
inline constexpr const char* kTraceFdVariable = "WARPLAB_TRACE_FD";

std::string encode_event(const Finding& finding);
std::string encode_event(const Unsupported& unsupported);
std::string encode_event(const KernelRun& kernel);
std::string encode_event(const Estimate& estimate);
std::string encode_event(const ApiCounts& since_last_event);

// Safe on any bytes: stops at the first event that is cut or malformed. Findings of one kind at
// one place count once, as do unsupported features.
Trace read_trace(std::string_view stream);

}  // namespace warplab
