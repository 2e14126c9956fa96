#include "course/course.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "toolchain/installation.hpp"

namespace warplab {
namespace {

const std::string kSoundLab = R"(title = "Histogram"
[[task]]
name = "count"
title = "Counting"
points = 60
)";

// What is wrong with this lab.toml, from the line number on; empty when nothing is.
std::string complaint_about(const std::string& text) {
  const TemporaryFolder root;
  write_scratch_file(root.path() / "06_histogram/lab.toml", text);
  try {
    load_lab(root.path() / "06_histogram");
    return "";
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    return message.substr(message.find("06_histogram/lab.toml:") + 22);
  }
}

TEST(Course, EachLabIs60PointsForCorrectnessAnd40ForSpeed) {
  const Course course = load_course(installation().course_root);
  ASSERT_FALSE(course.labs.empty());
  for (const Lab& lab : course.labs) {
    int correctness = 0;
    for (const Task& task : lab.tasks) correctness += task.points;
    EXPECT_EQ(correctness, 60) << lab.name;
    EXPECT_EQ(lab.max_points(), 100) << lab.name;
  }
}

TEST(Course, ALabOrTaskMayBeNamedInManyWays) {
  const Course course = load_course(installation().course_root);
  for (const char* typed : {"5", "05", "reduction", "Reduction", "labs/05_reduction/"}) {
    const std::vector<Selection> chosen = course.select(typed);
    ASSERT_EQ(chosen.size(), 2) << typed;
    EXPECT_EQ(chosen[0].lab->name, "05_reduction");
  }
  EXPECT_EQ(course.select("labs/05_reduction/fast_sum.cu").at(0).task->name, "fast_sum");
  EXPECT_THAT(
      [&] { course.select("reducton"); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("Did you mean reduction?")));
}

TEST(LabFile, IsReadAsEditorsSaveIt) {
  EXPECT_EQ(complaint_about(kSoundLab), "");
  EXPECT_EQ(complaint_about("\xef\xbb\xbf# 直方图\r\n\r\n" + kSoundLab), "");
}

TEST(LabFile, EachMistakeIsNamedAtItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"pionts = 1", "6: unknown key 'pionts'. Did you mean points?"},
      {"points = 2", "6: Error while parsing"},
      {"tiers = 3", "6: 'tiers' must be a list"},
      {"tiers = [{ points = 5 }]", "6: a tier needs either"},
      {"tiers = [{ speedup = 1.0, points = 5 }]", "6: speedup must be a number above 1"},
      {"tiers = [{ speedup = 2, points = 2.5 }]", "6: points must be a whole number"},
      {"tiers = [{ share = 0.5, points = 5 }]", "6: a workload's first tier must be a speedup"},
      {"tiers = [{ speedup = 2, points = 5 },\n{ share = 80, points = 5 }]", "7: share must be"},
      {"tiers = [{ speedup = 3, points = 5 },\n{ speedup = 2, points = 5 }]", "7: each tier must"},
      {"parts = [{ name = 'a', points = 59 }]", "6: the parts add up to 59 points"},
      {"parts = [{ name = 'a', points = 60, cases = ['x'] }]", "6: the first part lists no cases"},
      {"parts = [{ name = 'a', points = 50 },\n{ name = 'b', points = 10 }]", "7: each part after"},
      {"links = [\"absent.cu\"]", "6: there is no file absent.cu"},
      {"allowed = [\"cublas\"]", "6: the libraries that can be allowed"},
      {"hints = [{ when = 'rase', text = 'x' }]", "6: unknown topic 'rase'. Did you mean race?"},
      {"hints = [{ when = \"race\" }]", "6: 'text' is missing"},
      {"[[task]]\nname = \"count\"\ntitle = \"x\"\npoints = 1",
       "7: there is already a task count"}};
  for (const auto& [addition, complaint] : mistakes) {
    EXPECT_THAT(complaint_about(kSoundLab + addition), testing::StartsWith(complaint));
  }
}

class CourseFile : public testing::Test {
 protected:
  Course load(const std::string& text) const {
    write_scratch_file(root_.path() / "labs/course.toml", text);
    return load_course(root_.path());
  }

  const TemporaryFolder root_;
};

TEST_F(CourseFile, ScalesPointsToAnyTotalAndAHandoutKeepsThem) {
  for (int total = 0; total <= 300; total += 7) {
    const Course course = load("take = ['reduction', '01_vector_add']\npoints = { 05_reduction = " +
                               std::to_string(total) + ", thrust_add = 3 }");
    EXPECT_EQ(course.labs.at(1).max_points(), total);
    EXPECT_EQ(course.select("thrust_add")[0].task->max_points(), 3);
    const Course again =
        load("take = ['reduction', 'vector_add']\n" + course_file_text(course.select("")));
    for (const auto& [lab, task] : course.select("")) {
      int in_parts = 0;
      for (const Part& part : task->parts) in_parts += part.points;
      EXPECT_EQ(in_parts, task->points);
      EXPECT_EQ(again.select(task->file_name())[0].task->points, task->points);
    }
  }
}

TEST_F(CourseFile, EachMistakeIsNamedAtItsLine) {
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"version = 3\nnew_key = 1", "course.toml:1: this course needs a newer Warplab"},
           {"take = ['05_reducton']",
            "course.toml:1: Warplab has no lab '05_reducton'. Did you mean 05_reduction?"},
           {"take = ['reduction',\n'05_reduction']",
            "course.toml:2: this course already has a lab"},
           {"take = ['reduction']\n[points]\ntranspose = 1",
            "course.toml:3: there is no lab or task"},
           {"take = ['reduction']\n[points]\nfast_sum = 1\nreduction = 2",
            "course.toml:4: another line sets"},
           {"take = ['reduction']\n[points]\nfast_sum = 2.5",
            "course.toml:3: points must be a whole"},
           {"", "has no labs yet"}}) {
    EXPECT_THAT([&] { load(text); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(complaint)));
  }
}

TEST_F(CourseFile, ACopyOfWarplabsOwnLabsIsNoCourse) {
  const fs::path inside = root_.path() / "labs/05_reduction";
  write_scratch_file(inside / "lab.toml", "");
  EXPECT_EQ(nearest_course(inside), std::nullopt);
  write_scratch_file(root_.path() / "labs/11_mine/lab.toml", "");
  EXPECT_EQ(nearest_course(inside), root_.path());
}

}  // namespace
}  // namespace warplab
