// From saving a file to its verdict, beside compiling that file and no more.
#include <chrono>
#include <stdexcept>

#include "benchmarks/row.hpp"
#include "course/course.hpp"
#include "grading/grader.hpp"
#include "harness/statistics.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr int kSaves = 3;
constexpr double kTarget = 1.0 / 3;

double seconds_to_run(const Command& command) {
  const auto start = std::chrono::steady_clock::now();
  const Outcome outcome = run_process(command);
  if (!outcome.succeeded()) {
    throw std::runtime_error(command.arguments[0] + " failed:\n" + outcome.output + outcome.errors);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

BenchmarkRows verdict_rows(const Backend& backend) {
  const Installation& tools = installation();
  const Course course = load_course(tools.course_root);
  // A copy with a build of its own, so that the real labs are never touched.
  const TemporaryFolder copy;
  for (const char* part :
       {"labs", "grader", "meson.build", "meson_options.txt", "warplab", "environment.yml"}) {
    fs::copy(course.root / part, copy.path() / part, fs::copy_options::recursive);
  }
  fs::copy(course.root / "solutions", copy.path() / "labs",
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  const auto in_copy = [&](std::vector<std::string> arguments) {
    return Command{std::move(arguments),
                   {{"WARPLAB_MESON_OPTIONS", "-Dgpu_backend=" + backend.name()}},
                   copy.path()};
  };
  seconds_to_run(in_copy({"./warplab", "check"}));

  BenchmarkRows rows;
  for (const auto& [lab, task] : course.select("")) {
    const fs::path file = copy.path() / "labs" / lab->name / task->file_name();
    const auto after_a_save = [&](const Command& command) {
      write_file(file, read_file(file) + "// " + std::to_string(random_seed()) + "\n");
      return seconds_to_run(command);
    };
    Command nvcc = in_copy({tools.nvcc, "-ccbin", tools.host_compiler, "-c", file, "-o", "bare.o"});
    if (!task->links.empty()) nvcc.arguments.emplace_back("-rdc=true");
    Samples bare;
    Samples by_check;
    Samples by_meson;
    for (int save = 0; save < kSaves; ++save) {
      bare.values.push_back(after_a_save(nvcc));
      by_check.values.push_back(after_a_save(in_copy({"./warplab", "check", task->name})));
      by_meson.values.push_back(
          after_a_save(in_copy({"meson", "test", "-C", "build", "--suite", lab->name})));
    }
    rows.push_back({"save to verdict by check, " + task->name, "nvcc -c", "s", by_check.median(),
                    bare.median(), kTarget});
    rows.push_back({"save to verdict by meson test, " + task->name, "nvcc -c", "s",
                    by_meson.median(), bare.median(), kTarget});
  }
  return rows;
}

}  // namespace warplab
