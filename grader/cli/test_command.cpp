// warplab test: Meson's tests, counted by GoogleTest case.
#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "reports/test_tally.hpp"
#include "support/process.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

int run_tests(const std::vector<std::string>& meson_arguments) {
  if (installation().is_installed()) {
    throw std::runtime_error("the tests need a checkout: run ./warplab test in one");
  }
  const fs::path build = installation().programs.parent_path();
  // Meson adds the name of the test setup to the log's.
  const auto is_log = [](const fs::path& path) {
    return path.extension() == ".json" && path.stem().string().starts_with("testlog");
  };
  for (const auto& entry : fs::directory_iterator(build / "meson-logs")) {
    if (is_log(entry.path())) fs::remove(entry.path());
  }
  Command meson{{"meson", "test", "-C", build, "--print-errorlogs"}};
  meson.arguments.insert(meson.arguments.end(), meson_arguments.begin(), meson_arguments.end());
  const Ending ending = Process(meson, {}).wait();

  for (const auto& entry : fs::directory_iterator(build / "meson-logs")) {
    if (!is_log(entry.path())) continue;
    const TestTally tally = tally_meson_log(read_file(entry.path()));
    fmt::print("\n{} passed, {} failed{}\n", tally.passed, tally.failed,
               tally.skipped > 0 ? fmt::format(", {} skipped", tally.skipped) : "");
    return ending.succeeded() && tally.failed == 0 ? 0 : 1;
  }
  throw std::runtime_error("no test ran; Meson says why above");
}

}  // namespace

Subcommand test_command() {
  const auto arguments = std::make_shared<std::vector<std::string>>();
  return {"test",
          "Build and run the project's own tests",
          {{"ARGS", "For meson test, after --", arguments.get()}},
          [arguments] { return run_tests(*arguments); }};
}

}  // namespace warplab
