// From saving a file to the first word on it and to its verdict, beside compiling that file and no
// more.
#include <chrono>
#include <optional>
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
constexpr double kLongestWait = 6;  // seconds

struct Waits {
  Samples first_word;  // on the task's small cases
  Samples verdict;
};

void time_command(Command command, const std::string& task, Waits& waits) {
  const auto start = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::optional<double> first_word;
  std::string said;
  const auto listen = [&](std::string_view line) {
    if (!first_word && line.starts_with(task + ": ")) first_word = seconds();
    said.append(line).append("\n");
  };
  command.arguments.insert(command.arguments.begin(), {"sh", "-c", "exec \"$@\" 2>&1", "sh"});
  if (!run_process(command, {.on_line = listen}).succeeded()) {
    throw std::runtime_error("a command failed:\n" + said);
  }
  waits.verdict.values.push_back(seconds());
  waits.first_word.values.push_back(first_word.value_or(waits.verdict.values.back()));
}

}  // namespace

BenchmarkRows verdict_rows(const Backend& backend) {
  const Installation& tools = installation();
  const Course course = load_course(tools.course_root);
  // A copy with a build of its own, so that the real labs are never touched.
  const TemporaryFolder copy;
  for (const char* part : {"labs", "grader", "meson.build", "meson_options.txt", "warplab",
                           "environment.yml", "environment-cuda.yml"}) {
    fs::copy(course.root / part, copy.path() / part, fs::copy_options::recursive);
  }
  fs::copy(course.root / "solutions", copy.path() / "labs",
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  const auto in_copy = [&](std::vector<std::string> arguments) {
    return Command{std::move(arguments),
                   {{"WARPLAB_MESON_OPTIONS", "-Dgpu_backend=" + backend.name()}},
                   copy.path()};
  };
  Waits warm_up;
  time_command(in_copy({"./warplab", "check"}), "", warm_up);

  BenchmarkRows rows;
  for (const auto& [lab, task] : course.select("")) {
    const fs::path file = copy.path() / "labs" / lab->name / task->file_name();
    const auto after_a_save = [&](const Command& command, Waits& waits) {
      write_file(file, read_file(file) + "// " + std::to_string(random_seed()) + "\n");
      time_command(command, file.stem(), waits);
    };
    Command nvcc = in_copy({tools.nvcc, "-ccbin", tools.host_compiler, "-c", file, "-o", "bare.o"});
    if (!task->links.empty()) nvcc.arguments.emplace_back("-rdc=true");
    Waits bare;
    Waits by_check;
    Waits by_meson;
    for (int save = 0; save < kSaves; ++save) {
      after_a_save(nvcc, bare);
      after_a_save(in_copy({"./warplab", "check", task->name}), by_check);
      after_a_save(in_copy({"meson", "test", "-C", "build", "--suite", lab->name}), by_meson);
    }
    const double compile = bare.verdict.median();
    rows.push_back({"save to first word by check, " + task->name, "nvcc -c", "s",
                    by_check.first_word.median(), compile, kTarget});
    rows.push_back({"save to first word by meson test, " + task->name, "nvcc -c", "s",
                    by_meson.first_word.median(), compile, kTarget});
    // A library's headers alone can take longer than that to compile.
    rows.push_back({"save to verdict by check, " + task->name, "the longest wait", "s",
                    by_check.verdict.median() - (task->allowed.empty() ? 0 : compile), kLongestWait,
                    1});
  }
  return rows;
}

}  // namespace warplab
