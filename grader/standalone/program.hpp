// Any CUDA program with a main(): built for a back end, and run on it.
#pragma once

#include <string>
#include <vector>

#include "standalone/compile_in_place.hpp"
#include "support/process.hpp"
#include "toolchain/backend.hpp"
#include "trace/trace.hpp"

namespace warplab {

struct ProgramRun : Ending {
  Trace trace;         // empty on a GPU
  std::string output;  // only when captured
  bool was_interrupted = false;
};

class Program {
 public:
  // Several CUDA files, or kernels that launch kernels, are built as relocatable device code.
  // Objects are cached. Throws when a file cannot be read or the machine is at fault.
  Program(const std::vector<fs::path>& files, Backend backend, CompileOptions options = {});

  bool is_built() const { return fs::exists(executable()); }
  // The compiler's and the linker's.
  const std::string& messages() const { return messages_; }
  // Not empty: the program is not built, because it calls what the emulator lacks.
  const std::vector<Unsupported>& unsupported() const { return unsupported_; }

  Command command(const std::vector<std::string>& arguments) const;

  // The program shares our input and errors, and our output unless that is captured.
  ProgramRun run(const std::vector<std::string>& arguments, bool capture_output = false) const;

  std::string card_model;  // that the emulator stands for; empty for its own

 private:
  fs::path executable() const { return folder_.path() / name_; }
  // Empty when a file does not compile.
  std::vector<std::string> compile(const std::vector<fs::path>& files, bool relocatable);
  void link(const std::vector<std::string>& objects, const std::vector<fs::path>& files);

  Backend backend_;
  CompileOptions options_;
  TemporaryFolder folder_;
  std::string name_;
  std::string messages_;
  std::vector<Unsupported> unsupported_;
};

}  // namespace warplab
