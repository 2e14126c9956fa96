#include "estimate/card.hpp"

#include <gtest/gtest.h>

#include "course/course.hpp"

namespace warplab::estimate {
namespace {

std::string h100_with(std::string_view key, std::string_view line) {
  std::string text(shipped_card("h100"));
  const std::size_t start = text.find("\n" + std::string(key) + " =") + 1;
  return text.replace(start, text.find('\n', start) - start, line);
}

std::string problem_of(const fs::path& course) {
  try {
    card_model_of(course);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

TEST(CardModel, FitsAsManyBlocksAsTheScarcestResourceAllows) {
  const Card card = parse_card(shipped_card("h200"), "h200");
  EXPECT_EQ(card.blocks_that_fit({32, 0, 16}), 32);
  EXPECT_EQ(card.blocks_that_fit({1024, 0, 32}), 2);
  EXPECT_EQ(card.blocks_that_fit({1024, 0, 33}), 1);
  EXPECT_EQ(card.blocks_that_fit({128, 48 << 10, 32}), 4);
}

TEST(CardModel, IsNamedByTheCourse) {
  const TemporaryFolder root;
  EXPECT_EQ(card_model_of(root.path()).text, "");
  write_file(root.path() / "labs/course.toml", "card = \"H100\"");
  EXPECT_EQ(card_model_of(root.path()).text, shipped_card("h100"));
  write_file(root.path() / "labs/course.toml", "card = \"our card.toml\"");
  write_file(root.path() / "labs/our card.toml",
             "\xef\xbb\xbf" + h100_with("multiprocessors", "multiprocessors = 46\r"));
  EXPECT_EQ(parse_card(card_model_of(root.path()).text, "").multiprocessors, 46);
}

TEST(CardModel, WithAMistakeNamesTheFileAndTheCause) {
  const TemporaryFolder root;
  write_file(root.path() / "labs/course.toml", "\ncard = \"ours.toml\"");
  EXPECT_TRUE(problem_of(root.path()).contains("course.toml:2: there is no card 'ours.toml'"));
  for (const auto& [line, problem] : {std::pair{"", "hertz is missing"},
                                      {"hertz = 0", "hertz must be a number above 0"},
                                      {"hertz = \"fast\"", "hertz must be a number above 0"},
                                      {"hertz = inf", "hertz must be a number above 0"},
                                      {"hertz 2e9", "ours.toml:"}}) {
    write_file(root.path() / "labs/ours.toml", h100_with("hertz", line));
    EXPECT_TRUE(problem_of(root.path()).contains(problem)) << problem_of(root.path());
  }
}

}  // namespace
}  // namespace warplab::estimate
