// `warplab grade` beside the loop that an instructor would write, and at ten times the class.
#include <fmt/core.h>

#include <chrono>
#include <future>

#include "benchmarks/row.hpp"
#include "course/course.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr int kRacedStudents = 8;
constexpr int kSmallClass = 30;

struct ClassCost {
  double seconds = 0;
  double megabytes = 0;  // the peak of grade itself, without the compilers and workers it starts
};

double peak_megabytes(const fs::path& pid_file) {
  try {
    const std::string status = read_file("/proc" / fs::path(trim(read_file(pid_file))) / "status");
    return std::stod(status.substr(status.find("VmHWM:")).substr(6)) / 1024;
  } catch (const std::exception&) {
    return 0;  // it has not begun, or has ended
  }
}

class ClassBench {
 public:
  explicit ClassBench(const Backend& backend) : backend_(backend.name()) {
    // The loop overwrites labs/, so it gets a copy of the course.
    run({program_, "handout", "course"});
    run({"meson", "setup", "course/build", "course", "-Dgpu_backend=" + backend_});
    run({"ninja", "-C", "course/build"});
  }

  ClassCost grade(const std::string& part, int students) {
    const TemporaryFolder download(folder_.path());
    for (int student = 0; student < students; ++student) {
      write_answers(part, download.path() / fmt::format("student{:03}", student));
    }
    const TemporaryFolder out(folder_.path());
    const fs::path pid_file = out.path() / "pid";
    std::future<double> seconds = std::async(std::launch::async, [&] {
      return run({"sh", "-c", R"(echo $$ >"$0"; exec "$@")", pid_file, program_, "grade",
                  download.path(), "--out", out.path(), "--lab", part, "--backend", backend_});
    });
    double megabytes = 0;
    while (seconds.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
      megabytes = std::max(megabytes, peak_megabytes(pid_file));
    }
    return {seconds.get(), megabytes};
  }

  double copy_and_test(const std::string& lab, int students) {
    double seconds = 0;
    for (int student = 0; student < students; ++student) {
      write_answers(lab, folder_.path() / "course/labs");
      seconds += run({"meson", "test", "-C", "course/build", "--suite", lab});
    }
    return seconds;
  }

  const Course& course() const { return course_; }

 private:
  // The solutions, with a change that no cache has seen.
  void write_answers(const std::string& part, const fs::path& work) {
    for (const auto& [lab, task] : course_.select(part)) {
      const fs::path name = fs::path(lab->name) / task->file_name();
      write_scratch_file(work / name, read_file(course_.root / "solutions" / name) +
                                          fmt::format("int answer_{};\n", ++answers_));
    }
  }

  // Gives the seconds taken. Status 1 is a speed tier missed, which costs no less to find.
  double run(const std::vector<std::string>& arguments) const {
    const auto start = std::chrono::steady_clock::now();
    const Outcome outcome =
        run_process({arguments, {{"WARPLAB_CACHE", folder_.path() / "cache"}}, folder_.path()});
    const bool graded =
        arguments[1] == "test" && outcome.output.find("correct") != std::string::npos;
    if (!outcome.succeeded() && !graded) {
      throw std::runtime_error(join(arguments, " ") + " failed:\n" + outcome.output +
                               outcome.errors);
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::string backend_;
  std::string program_ = installation().programs / "cli/warplab";
  Course course_ = load_course(installation().course_root);
  TemporaryFolder folder_;
  int answers_ = 0;
};

}  // namespace

BenchmarkRows classroom_rows(const Backend& backend) {
  ClassBench bench(backend);
  BenchmarkRows rows;
  for (const Lab& lab : bench.course().labs) {
    bench.grade(lab.name, 1);
    bench.copy_and_test(lab.name, 1);
    rows.push_back({fmt::format("class of {}, {}", kRacedStudents, lab.name), "meson test loop",
                    "s", bench.grade(lab.name, kRacedStudents).seconds,
                    bench.copy_and_test(lab.name, kRacedStudents), 2});
  }

  const std::string task = bench.course().labs.back().tasks.front().name;
  const ClassCost small = bench.grade(task, kSmallClass);
  const ClassCost large = bench.grade(task, 10 * kSmallClass);
  const std::string what = fmt::format("class of {}, {}, ", 10 * kSmallClass, task);
  const std::string peer = fmt::format("class of {}", kSmallClass);
  rows.push_back({what + "time a student", peer, "s", large.seconds / (10 * kSmallClass),
                  small.seconds / kSmallClass, 0.9});
  rows.push_back({what + "memory", peer, "MB", large.megabytes, small.megabytes, 0.8});
  return rows;
}

}  // namespace warplab
