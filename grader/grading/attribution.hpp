// Puts what the checks found into a result, under the names of the student's files.
#pragma once

#include "grading/result.hpp"

namespace warplab {

// Cases, failures, findings, counts, advice and pictures; not points or speed.
void record_verdict(const Verdict& verdict, TaskResult& result);

// "05_reduction/fast_sum.cu" for the path at which the compiler saw that file.
std::string name_in_lab(const std::string& path, const TaskResult& result);

}  // namespace warplab
