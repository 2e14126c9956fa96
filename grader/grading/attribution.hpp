// Puts what the checks found into a result, under the names of the student's files.
#pragma once

#include "grading/result.hpp"

namespace warplab {

// Cases, failures, findings, counts, advice and pictures; not points or speed.
void record_verdict(const Verdict& verdict, TaskResult& result);

// For a host function that the emulator lacks, this is the first line to name it.
SourceLine place_of(const Unsupported& lack, const TaskResult& result);

// Gives each workload what limits it, from the emulator's timings, and advises on those that miss
// a tier.
void explain_speed(const std::vector<Timing>& estimated, Speed& speed, TaskResult& result);

}  // namespace warplab
