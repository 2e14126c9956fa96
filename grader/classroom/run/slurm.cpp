#include "classroom/run/slurm.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <future>

#include "classroom/run/answers.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Where the list of the last --gres stands, which is the one that sbatch keeps.
std::optional<std::size_t> last_gres(const std::vector<std::string>& arguments) {
  std::optional<std::size_t> last;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].starts_with("--gres=") || (i > 0 && arguments[i - 1] == "--gres")) last = i;
  }
  return last;
}

}  // namespace

bool asks_for_gpus(const std::vector<std::string>& arguments) {
  const auto is_like = [](const char* pattern, const std::string& argument) {
    return ::fnmatch(pattern, argument.c_str(), FNM_EXTMATCH) == 0;
  };
  const std::optional<std::size_t> gres = last_gres(arguments);
  return (gres && is_like("?(*[=,/])@(gpu|shard|mps)?([:,]*)", arguments[*gres])) ||
         std::ranges::any_of(arguments, [&](const std::string& argument) {
           return is_like("@(--gpus*|-G*|--tres-per-task*gres[/:]gpu*)", argument);
         });
}

std::vector<std::string> with_gpu_request(std::vector<std::string> arguments) {
  if (asks_for_gpus(arguments)) return arguments;
  if (const std::optional<std::size_t> gres = last_gres(arguments)) {
    arguments[*gres] += ",gpu:1";
  } else {
    arguments.emplace_back("--gres=gpu:1");
  }
  return arguments;
}

void grade_on_slurm(const std::vector<std::string>& command, const ClassRecord& record,
                    const ResultsFolder& folder, const SlurmOptions& options) {
  const std::size_t total = ungraded_answers(record, folder).size();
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
  const std::vector<std::string> more =
      record.conditions.backend == "gpu" ? with_gpu_request(options.arguments) : options.arguments;
  sbatch.arguments.insert(sbatch.arguments.end(), more.begin(), more.end());
  sbatch.arguments.emplace_back("task.sh");
  sbatch.arguments.insert(sbatch.arguments.end(), command.begin(), command.end());

  fmt::print(stderr, "Waiting for a Slurm array of {}, whose logs go to {}\n", size, logs.string());
  std::future<Outcome> array = std::async(std::launch::async, [&] { return run_process(sbatch); });
  Countdown countdown(total);
  while (array.wait_for(std::chrono::seconds(10)) != std::future_status::ready) {
    countdown.show(total - ungraded_answers(folder.record(), folder).size());
  }
  const Outcome outcome = array.get();
  if (trim(outcome.output).empty()) {  // it prints the job's number once that is accepted
    throw std::runtime_error("Slurm refused the job: " + std::string(trim(outcome.errors)));
  }
  if (!outcome.succeeded()) fmt::print(stderr, "Part of the array failed: see {}\n", logs.string());
}

}  // namespace warplab
