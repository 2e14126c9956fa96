// Other programs, started without a shell.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warplab {

// The machine got in the way, and may not the next time: a process was killed or paused.
struct Interrupted : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Command {
  std::vector<std::string> arguments;              // the first is looked up in PATH
  std::map<std::string, std::string> environment;  // on top of ours
  std::string directory;                           // empty for ours
  int processor_seconds = 0;  // for it, and for each process that it starts; 0 for no limit
};

// What a command that handles untrusted code needs, beyond the system and the toolkit.
struct Access {
  std::vector<fs::path> readable;
  std::vector<fs::path> writable;
  bool gpu = false;
};

// Wraps a command in a sandbox that shows it those paths under the same names.
using Confinement = std::function<Command(const Command&, const Access&)>;

struct Ending {
  int exit_code = 0;
  int signal = 0;                // not 0 when a signal ended it
  double processor_seconds = 0;  // with those of the processes that it waited for

  bool succeeded() const { return exit_code == 0 && signal == 0; }
};

// A running child. It is killed when this goes out of scope, or when the starting thread ends.
class Process {
 public:
  // `descriptors` maps the child's numbers to ours; it shares our 0, 1 and 2 unless they are named.
  // One that shares our input stays in our process group, so that it can use the terminal; any
  // other gets a group of its own, which is killed with it. Throws when it cannot be started.
  Process(const Command& command, const std::map<int, int>& descriptors);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void kill() const;
  Ending wait();
  Ending wait_or_kill(double seconds);

 private:
  pid_t id_ = 0;  // 0 once waited for
  Ending ending_;
};

struct RunOptions {
  std::string input;
  double seconds = 0;                                  // 0 for no limit; a pause does not count
  std::size_t output_bytes = 64 << 20;                 // of each stream; the rest is dropped
  std::function<void(std::string_view line)> on_line;  // not empty: gets stdout as it comes
};

struct Outcome : Ending {
  bool timed_out = false;
  std::string output;
  std::string errors;
};

Outcome run_process(const Command& command, const RunOptions& options = {});

}  // namespace warplab
