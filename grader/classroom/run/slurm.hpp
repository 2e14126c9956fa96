// A class run as a Slurm job array, whose tasks meet in the results folder.
#pragma once

#include "classroom/run/results_folder.hpp"

namespace warplab {

struct SlurmOptions {
  int array_size = 16;                 // at most
  std::vector<std::string> arguments;  // for sbatch, after ours, so that they prevail
};

// Runs `command`, plus "--share I/N", as each task of an array, and waits for them all.
// Throws when sbatch refuses the job; a task that fails just leaves its jobs unfinished.
void grade_on_slurm(const std::vector<std::string>& command, const ClassRecord& record,
                    const ResultsFolder& folder, const SlurmOptions& options);

}  // namespace warplab
