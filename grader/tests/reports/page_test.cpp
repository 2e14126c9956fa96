#include "reports/page.hpp"

#include <gmock/gmock.h>

#include <random>

#include "samples.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;
using testing::Not;

LineCounts strided_line(const std::string& space, std::uint64_t stride) {
  WarpAccess access{.space = space, .width = 4, .active_lanes = ~0U};
  for (std::size_t lane = 0; lane < 32; ++lane) access.addresses[lane] = 4096 + lane * stride;
  return {kSamplePath,
          2,
          {.instructions = 9,
           .global_load_requests = 1,
           .global_load_sectors = std::min<std::uint64_t>(stride, 32),
           .global_ideal_sectors = 4,
           .shared_load_requests = 1,
           .shared_load_conflicts = stride == 128 ? 31U : 0U},
          {access}};
}

std::string page_of(const LineCounts& line) {
  TaskResult result = sample_result(Status::kPassed);
  result.lines = {line};
  return report_page({.tasks = {result}}, "Title");
}

TEST(Page, DrawsAStridedAccessBesideTheIdeal) {
  const std::string page = page_of(strided_line("global", 128));
  EXPECT_THAT(page, HasSubstr("32 sectors of 32 bytes: 128 of 1024 bytes used"));
  EXPECT_THAT(page, HasSubstr("4 sectors of 32 bytes: 128 of 128 bytes used"));
  EXPECT_THAT(page, HasSubstr("sectors a request: 32 (ideal 4)"));
  EXPECT_THAT(page_of(strided_line("global", 4)), Not(HasSubstr(">Ideal<")));
}

TEST(Page, DrawsBankConflictsButNotPaddingOrABroadcast) {
  EXPECT_THAT(page_of(strided_line("shared", 128)), HasSubstr("the busiest serves 32 words"));
  EXPECT_THAT(page_of(strided_line("shared", 132)), HasSubstr("the busiest serves 1 word"));
  EXPECT_THAT(page_of(strided_line("shared", 0)), HasSubstr("the busiest serves 1 word"));
}

TEST(Page, DrawsAnyRecordedAccess) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 100; ++round) {
    LineCounts line = strided_line(round % 2 == 0 ? "global" : "shared", 0);
    line.worst[0].width = 1U << random() % 5;
    line.worst[0].active_lanes = random() | 1U;
    for (std::uint64_t& address : line.worst[0].addresses) address = random() >> random() % 64;
    const std::string page = page_of(line);
    ASSERT_THAT(page, HasSubstr("lanes of one warp"));
    ASSERT_THAT(page, Not(HasSubstr("nan\"")));
  }
}

TEST(Page, KeepsEveryStringAsText) {
  const std::string markup = "<img src=x>\"";
  TaskResult result = sample_result(Status::kFailed);
  result.title = result.explanation = result.sources[0].text = markup;
  result.notes = result.skipped = {markup};
  result.failures = {{markup, "crash", markup}};
  result.findings = {{"race", kSamplePath, 1, markup, markup, {markup, 1}}, {"leak", markup, 9}};
  result.advice = {{"atomics", kSamplePath, 1, markup}};
  result.speed = sample_speed(markup);
  result.chart = {markup, markup, {1, 2}, {{markup, {3, 4}}}};
  result.pointers = {{{markup, "device"}, {markup, "host", 0, markup}}};
  const std::string page = report_page({.card = markup, .tasks = {result, result}}, markup);
  EXPECT_THAT(page, Not(HasSubstr("<img")));
  EXPECT_THAT(page, HasSubstr("host pointer: &#60;img src=x&#62;&#34;"));
}

TEST(Page, OfATraceShowsTheProgramAndNothingOutsideItsFolder) {
  const TemporaryFolder folder;
  write_scratch_file(folder.path() / "own/main.cu", "own_code();\n");
  write_scratch_file(folder.path() / "library.h", "library_code();\n");
  const Trace trace{.findings = {{"race", folder.path() / "own/main.cu", 1, "first"},
                                 {"leak", folder.path() / "library.h", 1, "second"}}};
  const std::string page = trace_page(trace, folder.path() / "own/main.cu");
  EXPECT_THAT(page,
              HasSubstr("own_code();</code><tr><td><td colspan=1><div class=\"note\"><b>race"));
  EXPECT_THAT(page, HasSubstr("library.h:1: <b>leak:</b> second"));
  EXPECT_THAT(page, Not(HasSubstr("library_code")));
}

}  // namespace
}  // namespace warplab
