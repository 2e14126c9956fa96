#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <csignal>

#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, AWrittenFileReadsBackAndLeavesNoDraft) {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "new folder" / "résultat.txt";
  write_file(path, "old");
  write_file(path, std::string("new\0bytes", 9));
  EXPECT_EQ(read_file(path), std::string("new\0bytes", 9));
  EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);
}

TEST(Files, ErrorsNameThePath) {
  EXPECT_THAT([] { read_file("/no/such/file"); },
              ThrowsMessage<std::exception>(HasSubstr("/no/such/file")));
  EXPECT_THAT([] { write_file("/dev/full", "x"); },
              ThrowsMessage<std::exception>(HasSubstr("No space left")));
}

TEST(Process, PassesInputEnvironmentAndFolder) {
  const Outcome outcome = run_process(
      {{"sh", "-c", "cat; echo \"$WORD\" $PWD >&2; exit 3"}, {{"WORD", "a  $b"}}, "/"}, {"given"});
  EXPECT_EQ(outcome.output, "given");
  EXPECT_EQ(outcome.errors, "a  $b /\n");
  EXPECT_EQ(outcome.exit_code, 3);
}

TEST(Process, EndlessOutputIsCutAndStopped) {
  const Outcome outcome = run_process({{"yes"}}, {.seconds = 0.2, .output_bytes = 1000});
  EXPECT_TRUE(outcome.timed_out);
  EXPECT_EQ(outcome.signal, SIGKILL);
  EXPECT_EQ(outcome.output.size(), 1000);
}

TEST(Process, AMissingProgramIsNamed) {
  EXPECT_THAT([] { run_process({{"no-such-program"}}); },
              ThrowsMessage<std::exception>(HasSubstr("cannot run no-such-program")));
}

TEST(Text, SmallHelpers) {
  EXPECT_THAT(split_lines("a\r\n\nb"), ElementsAre("a", "", "b"));
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(67'108'864), "67,108,864");
  EXPECT_EQ(sha256("abc").substr(0, 16), "ba7816bf8f01cfea");
  EXPECT_EQ(suggestion("chekc", {"list", "check"}), " Did you mean check?");
  EXPECT_EQ(suggestion("banana", {"list", "check"}), "");
  EXPECT_EQ(from_utf16(std::string("\xff\xfe\x61\x00\x2d\x4e", 6)), "a中");
}

TEST(Parallel, RunsEveryJobOnceAndPassesOnAnError) {
  std::vector<std::atomic<int>> runs(1000);
  for_each_in_parallel(runs.size(), 4, [&](std::size_t i) { ++runs[i]; });
  for (const auto& count : runs) EXPECT_EQ(count, 1);
  EXPECT_THROW(for_each_in_parallel(9, 3, [](std::size_t) { throw std::range_error("job"); }),
               std::range_error);
}

}  // namespace
}  // namespace warplab
