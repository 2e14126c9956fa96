// Where other people's code is compiled and run.
#pragma once

#include <vector>

#include "support/process.hpp"

namespace warplab {

// For one compile or one run. Time and output are limited by whoever starts the command.
struct SandboxLimits {
  int memory_megabytes = 4096;
  int threads = 128;  // processes too, beyond one for each core
  int disk_megabytes = 512;
  // The machine has less than tasks are promised, so running out is its fault and not the task's.
  bool is_all_the_memory = false;
};

// The machine's, or its container's if that is less.
int usable_megabytes();
// In bytes, for the groups that the file `membership` lists, as /proc/self/cgroup does.
long cgroup_memory_limit(const fs::path& membership, const fs::path& mount);

// No network, no environment but the command's, and no files but the tools and what it is given.
// `secrets` stay hidden even when they lie among the tools, as the course does.
// Throws, saying how to get one, when the machine has no sandbox.
Confinement bubblewrap_sandbox(std::vector<fs::path> secrets, const SandboxLimits& limits = {});

// For root in a disposable container that allows no namespaces: the same limits and no network, as
// the user `nobody`, from whom only permissions hide files.
Confinement unprivileged_user(const SandboxLimits& limits = {});

}  // namespace warplab
