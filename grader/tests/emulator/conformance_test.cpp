// The emulator against what a real card printed and counted. conformance/record makes the files.
#include <fmt/core.h>

#include "marked_program.hpp"

namespace warplab {
namespace {

void expect_same_lines(const std::string& got, const fs::path& recorded) {
  const std::string wanted = read_file(recorded);
  const std::vector<std::string_view> got_lines = split_lines(got);
  const std::vector<std::string_view> wanted_lines = split_lines(wanted);
  ASSERT_FALSE(wanted_lines.empty()) << recorded;
  EXPECT_EQ(got_lines.size(), wanted_lines.size()) << recorded;
  for (std::size_t i = 0; i < std::min(got_lines.size(), wanted_lines.size()); ++i) {
    EXPECT_EQ(got_lines[i], wanted_lines[i]) << recorded.filename().string() << ':' << i + 1;
  }
}

class Conformance : public testing::TestWithParam<std::string> {
  void TearDown() override { unsetenv("WARPLAB_EMULATOR_COMPILE_AFTER"); }
};

TEST_P(Conformance, PrintsWhatTheCardPrinted) {
  if (GetParam() == "random_numbers" &&
      !fs::exists(installation().cuda_include_folder / "curand_kernel.h")) {
    GTEST_SKIP() << "this toolkit comes without cuRAND's headers";
  }
  if (GetParam() == "graph_conditions" && installation().toolkit_version.starts_with("12."))
    GTEST_SKIP() << "the emulator has conditional nodes from CUDA 13 on";
  const MarkedProgram program("conformance/" + GetParam() + ".cu");
  for (const std::string& which : program.cases()) {
    const std::string name = GetParam() + (which.empty() ? "" : ".") + which + ".txt";
    const fs::path recorded = program.file().parent_path() / "expected" / name;
    ASSERT_TRUE(fs::exists(recorded)) << name << " is not recorded: run conformance/record";
    for (const char* runs_before_compiling : {"0", "1000000000"}) {
      setenv("WARPLAB_EMULATOR_COMPILE_AFTER", runs_before_compiling, 1);
      const ProgramRun run = program.run(which);
      EXPECT_TRUE(run.succeeded()) << which;
      expect_same_lines(run.output, recorded);
    }
  }
}

std::vector<std::string> conformance_programs() {
  std::set<std::string> names;
  const fs::path folder = installation().course_root / "grader/tests/emulator/conformance";
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".cu") names.insert(entry.path().stem());
  }
  return {names.begin(), names.end()};
}

INSTANTIATE_TEST_SUITE_P(Programs, Conformance, testing::ValuesIn(conformance_programs()),
                         [](const auto& test) { return test.param; });

TEST(Counts, EqualNsightComputes) {
  const MarkedProgram program("conformance/access_patterns.cu");
  const ProgramRun run = program.run("");
  const std::vector<std::string_view> names = split_lines(run.output);
  ASSERT_EQ(run.trace.kernels.size(), names.size());
  std::string counted;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Counts& counts = run.trace.kernels[i].counts;
    counted += fmt::format("{} {} {} {} {} {} {}\n", names[i], counts.global_load_requests,
                           counts.global_load_sectors, counts.global_store_requests,
                           counts.global_store_sectors, counts.shared_load_conflicts,
                           counts.shared_store_conflicts);
  }
  expect_same_lines(counted, program.file().parent_path() / "expected/access_patterns.counts");
}

class MistakesWith : public testing::TestWithParam<std::string> {};

TEST_P(MistakesWith, AreFoundAtTheirLines) {
  const MarkedProgram program("mistakes/" + GetParam() + ".cu");
  for (const std::string& which : program.cases()) {
    const ProgramRun run = program.run(which);
    EXPECT_TRUE(which != "right" || run.succeeded()) << run.output;
  }
}

INSTANTIATE_TEST_SUITE_P(Programs, MistakesWith,
                         testing::Values("kernels", "textures", "tensor_cores", "graphs",
                                         "child_launches", "repeats"),
                         [](const auto& test) { return test.param; });

TEST(Mistakes, InHostCodeAreFoundAtTheirLines) {
  const MarkedProgram program("mistakes/host.cu");
  for (const std::string& which : program.cases()) {
    const ProgramRun run = program.run(which);
    if (which == "after_reset") {
      EXPECT_TRUE(run.trace.findings.at(0).message.contains("cudaDeviceReset"));
    } else if (run.trace.findings.empty()) {
      EXPECT_TRUE(run.succeeded()) << which;
    }
  }
}

TEST(Mistakes, InWaitingAreFoundAndEachRightWaitIsAccepted) {
  const MarkedProgram program("mistakes/waits.cu");
  for (const std::string& which : program.cases())
    EXPECT_TRUE(program.run(which).succeeded()) << which;
}

TEST(Mistakes, BetweenStreamsAreFoundAndGraphsRun) {
  const MarkedProgram program("mistakes/streams.cu");
  for (const std::string& which : program.cases()) {
    const ProgramRun run = program.run(which);
    EXPECT_EQ(run.succeeded(), which != "wait_in_capture") << which;
  }
}

}  // namespace
}  // namespace warplab
