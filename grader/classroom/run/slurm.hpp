// A class run as a Slurm job array, whose tasks meet in the results folder.
#pragma once

#include "classroom/run/results_folder.hpp"

namespace warplab {

struct SlurmOptions {
  int array_size = 16;                 // at most
  std::vector<std::string> arguments;  // for sbatch, after ours, so that they prevail
};

// Both take options for sbatch.
bool asks_for_gpus(const std::vector<std::string>& arguments);
std::vector<std::string> with_gpu_request(std::vector<std::string> arguments);

// Runs `command`, plus "--share I/N", as each task of an array, and waits for them all.
// Throws when sbatch refuses the job; a task that fails just leaves its jobs unfinished.
void grade_on_slurm(const std::vector<std::string>& command, const ClassRecord& record,
                    const ResultsFolder& folder, const SlurmOptions& options);

}  // namespace warplab
