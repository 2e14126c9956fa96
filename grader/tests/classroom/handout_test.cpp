#include "classroom/handout/handout.hpp"

#include <set>

#include "classroom/run/planning.hpp"
#include "support/text.hpp"
#include "tests/classroom/expectations.hpp"
#include "tests/classroom/small_course.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

Files by_name(const std::vector<ZipEntry>& entries) {
  Files files;
  for (const ZipEntry& entry : entries) files[entry.name] = entry.contents;
  return files;
}

// Each three lines of code in a row, without spaces, comments or bare braces.
std::set<std::string> passages_of(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(text)) {
    std::string code(line.substr(0, line.find("//")));
    std::erase(code, ' ');
    if (code.size() > 12 && code[0] != '#') lines.push_back(code);
  }
  std::set<std::string> passages;
  for (std::size_t i = 2; i < lines.size(); ++i)
    passages.insert(lines[i - 2] + lines[i - 1] + lines[i]);
  return passages;
}

TEST(Handout, HoldsNoPassageOfASolutionAndNoReadableKernel) {
  const Course course = load_course(installation().course_root);
  std::set<std::string> secrets;
  for (const auto& [lab, task] : course.select("")) {
    std::set<std::string> passages =
        passages_of(read_file(course.root / "solutions" / lab->name / task->file_name()));
    for (const std::string& given : passages_of(read_file(lab->folder / task->file_name()))) {
      passages.erase(given);
    }
    secrets.merge(passages);
  }
  ASSERT_GT(secrets.size(), 50);

  const Files files = by_name(handout_files(course, course.select("")));
  for (const auto& [name, contents] : files) {
    SCOPED_TRACE(name);
    for (const std::string& passage : passages_of(contents))
      EXPECT_EQ(secrets.count(passage), 0) << passage;
    for (const char* folder : {"solutions/", "tests/", "benchmarks/", "examples/", ".git/"}) {
      EXPECT_LACKS(name, folder);
    }
    if (name.ends_with(".cu")) {
      EXPECT_TRUE(name.starts_with("labs/") || name.starts_with("grader/skeletons/"));
    } else if (name.ends_with(".ptx")) {
      for (const char* telling : {".loc\t", ".file", "//"}) EXPECT_LACKS(contents, telling);
    }
  }
  EXPECT_CONTAINS(files.at("grader/checks/05_reduction/baseline.ptx"), ".target sm_75");
}

TEST(Handout, TakesOnlyKnownFilesOfTheChosenLabs) {
  const TemporaryFolder root;
  const Course course = write_small_course(root.path());
  write_files(root.path(), {{"README.md", "for instructors"},
                            {"notes.txt", "x"},
                            {"labs/02_sum/my_attempt.cu", "x"},
                            {"labs/02_sum/fast_sum.cu.bak", "x"},
                            {"grader/handout/README.md", "for students"},
                            {"grader/checks/01_add/checks.cpp", "x"},
                            {"grader/checks/02_sum/checks.cpp", "x"}});
  const Files files = by_name(handout_files(course, course.select("sum")));
  std::string names;
  for (const auto& [name, contents] : files) names += name + " ";
  EXPECT_EQ(
      names,
      "README.md grader/checks/02_sum/checks.cpp grader/skeletons/02_sum/fast_sum.cu "
      "labs/02_sum/README.md labs/02_sum/fast_sum.cu labs/02_sum/lab.toml labs/02_sum/sum.cuh "
      "labs/check.cuh ");
  EXPECT_EQ(files.at("README.md"), "for students");
}

TEST(Handout, RefusesASolvedSkeletonAndAFolderInUse) {
  const TemporaryFolder root;
  const Course course = write_small_course(root.path());
  write_files(root.path(), {{"labs/01_add/add.cu", "the answer"}});
  EXPECT_CONTAINS(error_of([&] { handout_files(course, course.select("")); }),
                  "add.cu has no TODO");
  EXPECT_CONTAINS(error_of([&] { write_handout({}, root.path()); }), "not empty");
}

}  // namespace
}  // namespace warplab
