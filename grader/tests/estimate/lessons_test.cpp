// What a lecture's own benchmarks show on the emulator. These are estimates, so no clock is read.
#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "standalone/program.hpp"
#include "standalone/summary.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"
#include "trace/advice.hpp"
#include "trace/limits.hpp"

namespace warplab {
namespace {

ProgramRun run_lessons() {
  static const Program program({installation().course_root / "grader/tests/estimate/lessons.cu"},
                               {});
  return program.run({}, true);
}

const ProgramRun& lessons() {
  static const ProgramRun run = run_lessons();
  return run;
}

double shown(const std::string& wanted) {
  std::map<std::string, double> values;
  std::istringstream lines(lessons().output);
  for (std::string name; lines >> name;) lines >> values[name];
  return values.at(wanted);
}

const KernelRun& launch_of(const std::string& name) {
  const auto found = std::ranges::find(lessons().trace.kernels, name, &KernelRun::name);
  if (found == lessons().trace.kernels.end()) throw std::runtime_error(name + " was not launched");
  return *found;
}

TEST(Lessons, EachStepOfATransposeIsFaster) {
  EXPECT_GT(shown("direct"), 2 * shown("tiled"));
  EXPECT_GT(shown("tiled"), 1.5 * shown("padded"));
}

TEST(Lessons, AtomicsOnOneAddressTakeTurns) { EXPECT_NEAR(shown("atomics"), 116, 12); }

TEST(Lessons, StreamsOverlap) {
  EXPECT_NEAR(shown("spins_1"), 4040, 100);
  EXPECT_NEAR(shown("spins_4"), 1010, 50);
  EXPECT_GT(shown("pipeline_1"), 1.5 * shown("pipeline_4"));
}

TEST(Lessons, TheClockShowsEachCachesLatency) {
  EXPECT_NEAR(shown("chase_64"), 50, 20);
  EXPECT_NEAR(shown("chase_8192"), 300, 60);
}

TEST(Lessons, EachKernelNamesItsLimitAndTheLine) {
  EXPECT_EQ(limited_by(launch_of("turn_directly").shares), "bandwidth");
  EXPECT_EQ(limited_by(launch_of("turn_tiles<32>").shares), "conflicts");
  EXPECT_EQ(limited_by(launch_of("add_up").shares), "atomics");
  EXPECT_EQ(limited_by(launch_of("scale").shares), "occupancy");
  const TimeShare worst = by_topic(launch_of("turn_tiles<32>").shares).at(0);
  EXPECT_TRUE(split_lines(read_file(worst.file)).at(worst.line - 1).contains("tile[x][j]"));
  EXPECT_TRUE(std::ranges::contains(advise(lessons().trace), Topic("launch-size"), &Advice::topic));
}

TEST(Lessons, TheSummarySaysWhoseTimesTheyAre) {
  EXPECT_TRUE(trace_summary(lessons().trace, {}).contains("are estimates for an NVIDIA H200"));
}

TEST(Lessons, EstimatesDoNotDependOnTheCores) {
  const std::vector<KernelRun>& usual = lessons().trace.kernels;
  setenv("WARPLAB_EMULATOR_THREADS", "3", 1);
  const std::vector<KernelRun> other = run_lessons().trace.kernels;
  unsetenv("WARPLAB_EMULATOR_THREADS");
  EXPECT_TRUE(std::ranges::equal(usual, other, {}, &KernelRun::estimated_seconds,
                                 &KernelRun::estimated_seconds));
}

}  // namespace
}  // namespace warplab
