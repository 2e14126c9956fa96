// warplab bench: builds the benchmarks, which no student or instructor needs, and runs them.
#include <memory>

#include "cli/command.hpp"
#include "support/process.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct BenchArguments {
  std::vector<std::string> groups;
  std::string backend;
  std::string json;
};

int bench(const BenchArguments& arguments) {
  const Installation& tools = installation();
  if (tools.is_installed() || !fs::is_directory(tools.course_root / "grader/benchmarks")) {
    throw std::runtime_error("the benchmarks need a checkout of the whole course");
  }
  const Command ninja{{"ninja", "-C", tools.programs.parent_path(), "benchmarks"}};
  if (!Process(ninja, {{1, 2}}).wait().succeeded()) {
    throw std::runtime_error("the benchmarks could not be built");
  }
  Command program{{tools.programs / "benchmarks/warplab-bench", arguments.backend, arguments.json}};
  program.arguments.insert(program.arguments.end(), arguments.groups.begin(),
                           arguments.groups.end());
  const Ending ending = Process(program, {}).wait();
  return ending.signal != 0 ? 2 : ending.exit_code;
}

}  // namespace

Subcommand bench_command() {
  const auto arguments = std::make_shared<BenchArguments>();
  return {"bench",
          "Measure solutions, emulator and grader beside their peers",
          {{"GROUP", "Only these: solutions, emulator, heavy, verdict, class", &arguments->groups},
           backend_option(&arguments->backend),
           {"--json", "Write the rows to this file", &arguments->json}},
          [arguments] { return bench(*arguments); }};
}

}  // namespace warplab
