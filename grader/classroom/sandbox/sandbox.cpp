#include "classroom/sandbox/sandbox.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <stdexcept>

#include "classroom/sandbox/mounts.hpp"
#include "support/guard_status.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr int kNobody = 65534;

constexpr const char* kHowToGetASandbox =
    "Install bubblewrap (apt install bubblewrap, or conda-forge's) and allow user namespaces. On "
    "Ubuntu 24.04: sysctl kernel.apparmor_restrict_unprivileged_userns=0. In Docker: "
    "--security-opt "
    "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined.";

fs::path guard_program() { return installation().programs / "classroom/sandbox/warplab-guard"; }

void append(std::vector<std::string>& arguments, const std::vector<std::string>& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

// The start of a command line whose rest sees only the command's own variables.
std::vector<std::string> with_clean_environment(const Command& command) {
  std::map<std::string, std::string> variables = command.environment;
  variables.emplace("PATH", join({installation().nvcc.parent_path(),
                                  installation().host_compiler.parent_path(), "/usr/bin:/bin"},
                                 ":"));
  if (const char* libraries = std::getenv("LD_LIBRARY_PATH")) {
    variables.emplace("LD_LIBRARY_PATH", libraries);
  }
  std::vector<std::string> arguments{"env", "-i"};
  for (const auto& [name, value] : variables)
    arguments.emplace_back(name).append("=").append(value);
  return arguments;
}

std::vector<std::string> guarded(const Command& command, const Access& access,
                                 const SandboxLimits& limits, int user) {
  const int status_at_limit = limits.is_all_the_memory ? kBySignal + SIGKILL : kStoppedAtLimit;
  std::vector<std::string> arguments{guard_program(),
                                     std::to_string(limits.memory_megabytes),
                                     std::to_string(limits.threads + usable_cores()),
                                     std::to_string(limits.disk_megabytes),
                                     std::to_string(status_at_limit),
                                     std::to_string(user)};
  arguments.insert(arguments.end(), access.writable.begin(), access.writable.end());
  arguments.emplace_back("--");
  append(arguments, command.arguments);
  return arguments;
}

// Why the toolkit cannot be started that way; empty when it can.
std::string trial_failure(const Confinement& confine) {
  const Outcome trial = run_process(confine({{installation().nvcc, "--version"}}, {}));
  return trial.succeeded() ? "" : "a trial failed with \"" + std::string(trim(trial.errors)) + "\"";
}

}  // namespace

long cgroup_memory_limit(const fs::path& membership, const fs::path& mount) {
  long least = std::numeric_limits<long>::max();
  std::ifstream groups(membership);
  // "0::/path" in version 2, and "4:memory:/path" in version 1. Each level above limits it too.
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find("memory") > line.find('/')) continue;
    fs::path folder = unified ? mount : mount / "memory";
    for (const fs::path& step :
         fs::path("." + line.substr(line.find(':', line.find(':') + 1) + 1))) {
      folder /= step;
      long limit = 0;
      if (std::ifstream(folder / (unified ? "memory.max" : "memory.limit_in_bytes")) >> limit) {
        least = std::min(least, limit);
      }
    }
  }
  return least;
}

int usable_megabytes() {
  const long bytes = std::min(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE),
                              cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
  return static_cast<int>(bytes >> 20);
}

Confinement bubblewrap_sandbox(std::vector<fs::path> secrets, const SandboxLimits& limits) {
  for (const fs::path& folder : private_folders()) secrets.push_back(folder);
  for (fs::path& secret : secrets) {
    secret = (fs::weakly_canonical(fs::absolute(secret)) / "").parent_path();
  }
  std::erase(secrets, "/");  // the home of some service accounts
  std::vector<fs::path> tools = tool_folders();
  tools.push_back(guard_program());
  const std::string bwrap(trim(run_process({{"/bin/sh", "-c", "command -v bwrap"}}).output));

  Confinement confine = [=](const Command& command, const Access& access) {
    Access shown = access;
    shown.readable.insert(shown.readable.end(), tools.begin(), tools.end());
    std::vector<std::string> arguments = with_clean_environment(command);
    append(arguments, {bwrap, "--unshare-all", "--cap-drop", "ALL", "--as-pid-1", "--new-session",
                       "--die-with-parent"});
    append(arguments, mount_arguments(shown, secrets));
    append(arguments, {"--chdir", command.directory.empty() ? "/tmp" : command.directory});
    append(arguments, guarded(command, access, limits, 0));
    return Command{arguments};
  };
  const std::string failure = bwrap.empty() ? "bwrap is not in PATH" : trial_failure(confine);
  if (!failure.empty()) {
    throw std::runtime_error("students' code runs only in a sandbox, and there is none: " +
                             failure + ".\n" + kHowToGetASandbox);
  }
  return confine;
}

Confinement unprivileged_user(const SandboxLimits& limits) {
  if (::geteuid() != 0) throw std::runtime_error("only root can run code as another user");
  Confinement confine = [=](const Command& command, const Access& access) {
    std::vector<std::string> arguments = with_clean_environment(command);
    append(arguments, guarded(command, access, limits, kNobody));
    return Command{arguments, {}, command.directory.empty() ? "/" : command.directory};
  };
  if (const std::string failure = trial_failure(confine); !failure.empty()) {
    throw std::runtime_error("cannot run the toolkit as the user nobody: " + failure);
  }
  return confine;
}

}  // namespace warplab
