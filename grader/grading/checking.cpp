#include "grading/checking.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "estimate/card.hpp"
#include "support/descriptor.hpp"
#include "toolchain/installation.hpp"
#include "trace/stream.hpp"
#include "worker/protocol.hpp"

namespace warplab {
namespace {

struct Turn {
  Descriptor lock;
  std::string uuid;
};

// The lock is a folder, which every user of the machine can open, whoever made it.
Turn wait_for_turn(const std::vector<Card>& cards) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    for (const Card& card : cards) {
      const fs::path folder = "/tmp/warplab-" + card.uuid;
      fs::create_directory(folder);
      Descriptor lock(::open(folder.c_str(), O_RDONLY | O_CLOEXEC),
                      "cannot open " + folder.string());
      if (::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return {std::move(lock), card.uuid};
      if (errno != EWOULDBLOCK) throw_system_error("cannot lock " + folder.string());
    }
  }
}

Command worker_command(const CheckRun& run, const std::string& card_uuid) {
  const Installation& tools = installation();
  const fs::path runtime = run.cards.empty() ? tools.emulator_library : tools.gpu_runtime_library;
  Command command{{tools.worker, runtime}, {}, "/"};
  command.environment["MALLOC_PERTURB_"] = "0";  // meson test sets it, and it slows host code
  command.arguments.insert(command.arguments.end(), run.kernels.begin(), run.kernels.end());
  const fs::path& host = run.checks_host_code ? tools.checked_host_program : tools.host_program;
  if (run.cards.empty()) {
    command.environment[kHostProgramVariable] = host;
    command.environment["ASAN_OPTIONS"] = "";  // as it does this
    command.environment[kTraceFdVariable] = std::to_string(kTraceDescriptor);
    command.environment[estimate::kCardVariable] = run.card_model;
    if (run.emulator_threads > 0) {
      command.environment["WARPLAB_EMULATOR_THREADS"] = std::to_string(run.emulator_threads);
    }
  } else {
    command.environment["CUDA_VISIBLE_DEVICES"] = card_uuid;
    command.environment["CUDA_LAUNCH_BLOCKING"] = "0";
  }
  if (!run.confine) return command;
  Access access{.readable = {tools.worker, runtime, host, tools.thin_runtime},
                .gpu = !run.cards.empty()};
  for (const auto* files : {&run.modules, &run.kernels}) {
    access.readable.insert(access.readable.end(), files->begin(), files->end());
  }
  return run.confine(command, access);
}

}  // namespace

Verdict run_checks(const CheckRun& run) {
  const fs::path& program = installation().checks;
  const Turn turn = run.cards.empty() ? Turn() : wait_for_turn(run.cards);
  const Job job{.task = run.task,
                .cases = run.cases,
                .only = run.only,
                .worker = worker_command(run, turn.uuid),
                .modules = {run.modules.begin(), run.modules.end()},
                .later_parts = run.later_parts,
                .emulated = run.cards.empty(),
                .checks_host_code = run.checks_host_code,
                .confined = run.confine != nullptr,
                .seed = run.seed,
                .call_seconds = run.call_seconds,
                .threads = run.emulator_threads};
  Verdict verdict;
  const auto take = [&](std::string_view line) {
    verdict = verdict_from_json(std::string(line));
    if (!verdict.now_running.empty() && run.before_large_case) run.before_large_case(verdict);
  };
  const Outcome outcome = run_process({{program}}, {.input = job_to_json(job), .on_line = take});
  const std::string name = program.filename();
  if (outcome.signal != 0) throw Interrupted(name + " was killed: " + ::strsignal(outcome.signal));
  if (!outcome.succeeded()) throw std::runtime_error(name + " failed: " + outcome.errors);
  if (verdict.interrupted) throw Interrupted(verdict.machine_fault);
  if (!verdict.machine_fault.empty()) throw std::runtime_error(verdict.machine_fault);
  return verdict;
}

}  // namespace warplab
