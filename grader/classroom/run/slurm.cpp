#include "classroom/run/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "classroom/run/jobs.hpp"
#include "support/text.hpp"

namespace warplab {

void grade_on_slurm(const std::vector<std::string>& command, const ClassRecord& record,
                    const ResultsFolder& folder, const SlurmOptions& options) {
  const std::size_t total = unfinished_jobs(record, folder).size();
  const std::size_t size = std::min<std::size_t>(options.array_size, record.students.size());
  const fs::path logs = folder.root() / "slurm";
  fs::create_directories(logs);
  // The command travels as the script's arguments, so no shell ever parses a path.
  write_file(logs / "task.sh",
             fmt::format("#!/bin/sh\nexec \"$@\" --share \"$SLURM_ARRAY_TASK_ID/{}\"\n", size));
  Command sbatch{{"sbatch", "--wait", "--parsable", "--job-name=warplab", "--output=%A_%a.log",
                  fmt::format("--array=0-{}", size - 1)},
                 {},
                 logs};
  const auto given = [&](std::string_view start) {
    return std::any_of(options.arguments.begin(), options.arguments.end(),
                       [&](const std::string& argument) { return argument.starts_with(start); });
  };
  if (record.conditions.backend == "gpu" && !given("--gres") && !given("--gpus")) {
    sbatch.arguments.emplace_back("--gres=gpu:1");
  }
  sbatch.arguments.insert(sbatch.arguments.end(), options.arguments.begin(),
                          options.arguments.end());
  sbatch.arguments.emplace_back("task.sh");
  sbatch.arguments.insert(sbatch.arguments.end(), command.begin(), command.end());

  fmt::print(stderr, "Waiting for a Slurm array of {}, whose logs go to {}\n", size, logs.string());
  std::future<Outcome> array = std::async(std::launch::async, [&] { return run_process(sbatch); });
  Countdown countdown(total);
  while (array.wait_for(std::chrono::seconds(10)) != std::future_status::ready) {
    countdown.show(total - unfinished_jobs(folder.record(), folder).size());
  }
  const Outcome outcome = array.get();
  if (trim(outcome.output).empty()) {  // it prints the job's number once that is accepted
    throw std::runtime_error("Slurm refused the job: " + std::string(trim(outcome.errors)));
  }
  if (!outcome.succeeded()) fmt::print(stderr, "Part of the array failed: see {}\n", logs.string());
}

}  // namespace warplab
