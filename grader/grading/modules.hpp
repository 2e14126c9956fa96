// Turns a task's sources into the module that the worker loads, and the grader's kernels into
// files.
#pragma once

#include <vector>

#include "course/course.hpp"
#include "toolchain/compiler.hpp"

namespace warplab {

// The student's `sources` are joined by the course's own interface and given files.
Built build_module(const Compiler& compiler, const Selection& selection,
                   const std::vector<InputFile>& sources,
                   const std::vector<std::string>& more_flags = {});

// The probes, and the lab's baseline if it has one. Throws if one does not compile.
std::vector<fs::path> build_grader_kernels(const Compiler& compiler, const Lab& lab);

}  // namespace warplab
