#include "classroom/handout/handout.hpp"

#include <set>

#include "classroom/handout/release.hpp"
#include "classroom/run/planning.hpp"
#include "grading/skeleton.hpp"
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
  EXPECT_CONTAINS(files.at("grader/checks/05_reduction/baseline.ptx"), ".target sm_52");
}

TEST(Handout, TakesOnlyKnownFilesOfTheChosenLabs) {
  const TemporaryFolder root;
  const Course course = write_small_course(root.path());
  write_files(root.path(), {{"README.md", "for instructors"},
                            {"notes.txt", "x"},
                            {"labs/02_sum/my_attempt.cu", "x"},
                            {"labs/02_sum/my_helpers.cuh", "x"},
                            {"labs/my_helpers.cuh", "x"},
                            {"labs/02_sum/fast_sum.cu.bak", "x"},
                            {"grader/handout/README.md", "for students"},
                            {"grader/checks/01_add/checks.cpp", "x"},
                            {"grader/checks/02_sum/checks.cpp", "x"}});
  const Files files = by_name(handout_files(course, course.select("sum"), root.path()));
  std::string names;
  for (const auto& [name, contents] : files) names += name + " ";
  EXPECT_EQ(
      names,
      "README.md grader/checks/02_sum/checks.cpp grader/skeletons/02_sum/fast_sum.cu "
      "labs/02_sum/README.md labs/02_sum/fast_sum.cu labs/02_sum/lab.toml labs/02_sum/sum.cuh "
      "labs/check.cuh labs/course.toml ");
  EXPECT_EQ(files.at("README.md"), "for students");
}

TEST(Handout, RefusesWhatMayHoldAnAnswer) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"add.cu", "the answer"},
           {"add.cu", "void add(int n) {\n  go(n);\n  // TODO: more\n}"},
           {"add.cu", "void add(int n) {\n  // TODO\n  // go<<<1, n>>>(n);\n}"},
           {"add.cu", "#include \"mine.cuh\"\n// TODO"},
           {"given/tried.cu", "void add(int n) { go(n); }"},
           {"add.cuh", "void add(int n);\ninline void add(int n) { go(n); }"}}) {
    const TemporaryFolder root;
    const Course course = write_small_course(root.path());
    write_files(root.path() / "labs/01_add", {{name, text}, {"mine.cuh", ""}});
    EXPECT_CONTAINS(error_of([&] { handout_files(course, course.select(""), root.path()); }),
                    "may hold an answer")
        << text;
  }
}

TEST(Handout, TakesASkeletonWithCodeOnlyAsItWasDeclared) {
  const TemporaryFolder root;
  write_small_course(root.path());
  const std::string skeleton = "int tile = 32;\n// TODO\n";
  const fs::path lab = root.path() / "labs/02_sum";
  write_files(lab, {{"fast_sum.cu", skeleton},
                    {"lab.toml", read_file(lab / "lab.toml") + "skeleton = '" +
                                     skeleton_hash(skeleton) + "'"}});
  const Course course = load_course(root.path());
  const auto handed_out = [&] {
    return by_name(handout_files(course, course.select(""), root.path()))
        .at("labs/02_sum/fast_sum.cu");
  };
  EXPECT_EQ(handed_out(), skeleton);
  write_files(lab, {{"fast_sum.cu", skeleton + "int answer;"}});
  EXPECT_CONTAINS(error_of(handed_out), "may hold an answer");
  write_files(root.path(), {{"grader/skeletons/02_sum/fast_sum.cu", skeleton}});
  EXPECT_EQ(handed_out(), skeleton);
  EXPECT_CONTAINS(error_of([&] { write_handout({}, root.path()); }), "not empty");
}

TEST(Handout, RefusesHiddenCasesAmongTheOthers) {
  const TemporaryFolder root;
  const Course course = write_small_course(root.path());
  write_files(root.path(), {{"grader/checks/02_sum/hidden_cases.cpp", "x"}});
  EXPECT_CONTAINS(error_of([&] { handout_files(course, course.select(""), root.path()); }),
                  "belong in solutions/02_sum/hidden/");
}

TEST(Handout, AnUpdateLosesNothingButTheGradersOldFiles) {
  const TemporaryFolder folder;
  write_files(folder.path(), {{"README.md", "edited"},
                              {"syllabus.md", "own"},
                              {"grader/old.cpp", ""},
                              {"labs/01_a/a.cu", "first"},
                              {"grader/skeletons/01_a/a.cu", "first"},
                              {"labs/09_gone/lab.toml", ""},
                              {"grader/checks/09_gone/checks.cpp", "kept"}});
  const HandoutChanges changes = update_handout({{"README.md", "new"},
                                                 {"labs/01_a/a.cu", "mended"},
                                                 {"grader/skeletons/01_a/a.cu", "mended"}},
                                                folder.path());
  for (const auto& [name, text] : Files{{"README.md", "new"},
                                        {"syllabus.md", "own"},
                                        {"labs/01_a/a.cu", "first"},
                                        {"grader/skeletons/01_a/a.cu", "mended"},
                                        {"grader/checks/09_gone/checks.cpp", "kept"}})
    EXPECT_EQ(read_file(folder.path() / name), text) << name;
  EXPECT_EQ(read_file(changes.backups / "README.md"), "edited");
  EXPECT_FALSE(fs::exists(folder.path() / "grader/old.cpp"));
  fs::create_directory(folder.path() / "solutions");
  EXPECT_CONTAINS(error_of([&] { published_labs(folder.path()); }), "is not a handout");
}

}  // namespace
}  // namespace warplab
