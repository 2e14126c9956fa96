// nvcc, with the course's flags and a cache.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "toolchain/backend.hpp"
#include "toolchain/cache.hpp"

namespace warplab {

struct InputFile {
  std::string name;  // a relative path, as the compiler will see it
  std::string contents;
};

struct Build {
  std::vector<InputFile> inputs;       // all that nvcc may read, beyond the toolkit and the system
  std::vector<std::string> arguments;  // what to do with them: {"-c", "lab/task.cu"}
  std::string output_name;
  std::optional<std::string> standard;  // instead of the course's; empty for nvcc's own
};

// Of processor time. A file with Thrust takes about 10 s.
inline constexpr int kCompileSeconds = 180;

// For the emulator: host code is checked by AddressSanitizer, and goes on after a bad access.
inline constexpr const char* kCheckHostCode =
    "-Xcompiler=-fsanitize=address,-fsanitize-recover=address,-fno-sanitize-address-use-after-"
    "scope";

class Compiler {
 public:
  Compiler(const Backend& backend, fs::path cache, Confinement confine = {},
           int seconds_allowed = kCompileSeconds);

  // nvcc with the course's flags and the back end's architectures; add inputs and an output.
  Command command() const;

  // The device linker reports a missing function only in machine code, which this flag asks for.
  std::string device_link_flag() const;

  // Runs nvcc on a copy of the inputs, unless the cache has the result. Throws when the machine,
  // and not the code, is at fault. Several threads and processes may share a cache.
  Built build(const Build& build) const;

 private:
  // Only a working compiler can say that the code is at fault.
  void prove_that_nvcc_works() const;

  std::vector<std::string> architecture_flags_;
  fs::path cache_;
  Confinement confine_;
  int seconds_allowed_;
};

}  // namespace warplab
