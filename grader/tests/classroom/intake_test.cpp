#include <random>

#include "classroom/intake/task_files.hpp"
#include "classroom/marks/lateness.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "tests/classroom/expectations.hpp"
#include "tests/classroom/small_course.hpp"

namespace warplab {
namespace {

class Intake : public testing::Test {
 protected:
  // Each student's fast_sum: its sources joined by +, "missing" or "held".
  Files read(const fs::path& download, const ArchiveLimits& limits = {}) {
    const TemporaryFolder staging;
    sorted_ = sort_by_student(take_inventory(download, staging.path(), {}, limits), course_,
                              download.filename());
    Files found;
    said_ = join(sorted_.strays, "\n");
    for (const Submission& student : sorted_.students) {
      const Answers answers = AnswerFinder(course_, course_.select("sum")).find(student.items);
      std::vector<std::string> texts;
      for (const InputFile& source : answers.tasks[0].sources) texts.push_back(source.contents);
      const std::string& held = answers.tasks[0].hold.reason;
      if (texts.empty()) texts = {held.empty() ? "missing" : "held"};
      const std::string& name = student.owner.name;
      found[found.contains(name) ? name + " again" : name] = join(texts, "+");
      said_ += held + join(answers.review, "\n") + join(answers.notes, "\n");
    }
    return found;
  }

  // As a folder and as an archive, which must agree.
  Files read(const Files& files, const ArchiveLimits& limits = {}) {
    const TemporaryFolder both;
    write_files(both.path() / "class", files);
    write_file(both.path() / "class.zip", zipped(files));
    Files from_folder = read(both.path() / "class", limits);
    EXPECT_EQ(read(both.path() / "class.zip", limits), from_folder);
    return from_folder;
  }

  TemporaryFolder folder_;
  Course course_ = write_small_course(folder_.path() / "course");
  Submissions sorted_;
  std::string said_;
};

TEST_F(Intake, FindsTheTaskHoweverItIsWrappedAndSpelled) {
  EXPECT_EQ(
      read({{"lab5/Zoë Ångström/Fast_Sum.CU", "1"},
            {"lab5/b/hw/x/labs/02_sum/fast_sum (2).cu", "2"},
            {"lab5/c.zip", zipped({{"c/fast_sum-1.cu", "3"}, {"__MACOSX/c/._fast_sum.cu", "x"}})},
            {"lab5/d/.DS_Store", "x"},
            {"lab5/.git/e/fast_sum.cu", "x"},
            {"__MACOSX/lab5/b/fast_sum.cu", "x"}}),
      (Files{{"Zoë Ångström", "1"}, {"b", "2"}, {"c", "3"}, {"d", "missing"}}));
  EXPECT_EQ(said_, "no task's file was handed in");
}

TEST_F(Intake, ReadsACanvasDownload) {
  EXPECT_EQ(read({{"one_LATE_11_900_fast_sum-1.cu", "#include \"my.cuh\""},
                  {"one_LATE_11_901_my-2.cuh", "mine"},
                  {"one_12_902_work.zip", zipped({{"labs/02_sum/fast_sum.cu", "namesake"}})},
                  {"two_13_99_fast_sum-1.cu", "older"},
                  {"two_13_100_fast_sum.cu", "newer"},
                  {"three_14_text.html", ""},
                  {"LATE_anon_Ab3dE_903_fast_sum.cu", "anonymous"}}),
            (Files{{"one", "#include \"my.cuh\"+mine"},
                   {"one again", "namesake"},
                   {"two", "newer"},
                   {"three", "held"},
                   {"anon_Ab3dE", "anonymous"}}));
  EXPECT_EQ(sorted_.students[1].owner.id, "11");
  EXPECT_TRUE(sorted_.students[1].owner.late);
  EXPECT_CONTAINS(said_, "graded fast_sum.cu rather than fast_sum-1.cu");
}

TEST_F(Intake, ReadsEachFormOfMoodleDownload) {
  EXPECT_EQ(read({{"Student Öne_1_assignsubmission_file/fast_sum.cu", "1"},
                  {"Student Öne_1_assignsubmission_onlinetext/onlinetext.html", ""},
                  {"Student Two_2_assignsubmission_file_/a.zip", zipped({{"fast_sum.cu", "2"}})},
                  {"Student Three_3_assignsubmission_file_fast_sum.cu", "3"}}),
            (Files{{"Student Öne", "1"}, {"Student Two", "2"}, {"Student Three", "3"}}));
}

TEST_F(Intake, TakesOnlyTheAnswerFromAClone) {
  EXPECT_EQ(
      read({{"hw-submissions/hw-a/labs/02_sum/fast_sum.cu",
             "#include \"sum.cuh\"\n#include \"../check.cuh\"\n#include \"../x/my.h\"\n"},
            {"hw-submissions/hw-a/labs/02_sum/sum.cuh", "forged"},
            {"hw-submissions/hw-a/labs/check.cuh", "forged"},
            {"hw-submissions/hw-a/labs/x/my.h", "mine"},
            {"hw-submissions/hw-b/labs/02_sum/fast_sum.cu", "// TODO\r\n"},
            {"hw-submissions/hw-b/solutions/02_sum/fast_sum.cu", "copied"},
            {"hw-submissions/hw-c/labs/02_sum/fast_sum.cu", "// TODO\n"},
            {"hw-submissions/hw-c/grader/skeletons/02_sum/fast_sum.cu", "old"},
            {"hw-submissions/hw-c/fast_sum.cu", "work"}}),
      (Files{
          {"a", "#include \"sum.cuh\"\n#include \"../check.cuh\"\n#include \"../x/my.h\"\n+mine"},
          {"b", "held"},
          {"c", "work"}}));
}

TEST_F(Intake, TellsCanvassNumbersFromThoseInANameOrAFile) {
  read({{"pair_7_501_88001_fast_sum.cu", "1"},
        {"lee_502_88002_20270105_2_fast_sum.cu", "void fast_sum() {}"},
        {"kim_9_LATE_503_88003_fast_sum-0a1b2c3d-1111-2222-3333-444455556666.cu", "3"}});
  std::string owners;
  for (const Submission& student : sorted_.students) owners += student.owner.feedback_name + " ";
  EXPECT_EQ(owners,
            "kim9_LATE_503_88003_feedback.html lee_502_88002_feedback.html "
            "pair7_501_88001_feedback.html ");
  EXPECT_LACKS(said_, "could not place");
}

TEST_F(Intake, PlacesAFileByWhatItDefines) {
  const std::string answer =
      "namespace { int helper() { return 1; } }\nvoid fast_sum() { work(); }";
  const Files names{{"a", "homework 5.txt"},   {"b", "build/final.cpp"}, {"c", "add.cu"},
                    {".d", "fast_sum.cu.txt"}, {"grader", "hw/x.cu"},    {"build", ".old/y.cu"},
                    {"ana.p", "fast_sum.cu"}};
  Files download{{"a/fast_sum.cu", "// TODO"}, {".settings/notes.md", ""}};
  Files expected;
  for (const auto& [student, file] : names) {
    download[fs::path(student) / file] = expected[student] = answer;
  }
  EXPECT_EQ(read(download), expected);
  EXPECT_EQ(read(Files{{"ana/final.cu", answer}}), (Files{{"ana", answer}}));
}

TEST_F(Intake, GivesZeroOnlyWhenNothingCouldBeTheAnswer) {
  EXPECT_EQ(
      read({{"a/add.cu", "1"},
            {"a/report.pdf", ""},
            {"a/01_add/scratch.cu", ""},
            {"b/add.cu", "1"},
            {"b/Fast_Sum.pdf", ""},
            {"c/add.cu", "1"},
            {"c/calls.cu", "// void fast_sum() {}\nint main() { fast_sum(); }"},
            {"d/photo.png", ""},
            {"e/add.cu", "1"},
            {"e/build/add.o", ""}}),
      (Files{{"a", "missing"}, {"b", "held"}, {"c", "held"}, {"d", "held"}, {"e", "missing"}}));
  for (const char* name : {"place b/Fast_Sum.pdf", "place c/calls.cu", "place d/photo.png"}) {
    EXPECT_CONTAINS(said_, name);
  }
}

TEST_F(Intake, MendsLineEndsAndTwoByteLetters) {
  EXPECT_EQ(read({{"a/fast_sum.cu", "// x\rint a;\r"},
                  {"b/fast_sum.cu", "// \xB3\\\r\nputs(\"\xB3\\\");"},
                  {"c/fast_sum.cu", "puts(\"表\\\"\");"}}),
            (Files{{"a", "// x\nint a;\n"},
                   {"b", "// \xB3?\r\nputs(\"\xB3?\");"},
                   {"c", "puts(\"表\\\"\");"}}));
}

TEST_F(Intake, GivesEachSubmitterOfAGradescopeExportTheWork) {
  EXPECT_EQ(read({{"export/submission_1/fast_sum.cu", "1"},
                  {"export/submission_metadata.yml",
                   "---\nsubmission_1:\n  :submitters:\n  - :name: One\n    :sid: '007'\n"
                   "  - :name: \"Tw\\xF6\"\n    :sid:\n    :email: two@example.edu\n"
                   "  :created_at: 2027-01-05 09:28:00.123456000 -08:00\n"}}),
            (Files{{"One", "1"}, {"Twö", "1"}}));
  EXPECT_EQ(sorted_.students[0].owner.id, "007");
  EXPECT_EQ(sorted_.students[1].owner.id, "two@example.edu");
  EXPECT_EQ(parse_moment(sorted_.students[1].owner.submitted), parse_moment("2027-01-05T17:28Z"));
}

TEST_F(Intake, NamesAClassOfOne) {
  for (const char* name : {"ana/fast_sum.cu", "ana/hw/labs/02_sum/fast_sum.cu",
                           "class/ana/02_sum/fast_sum.cu", "ana_1_2_fast_sum.cu"}) {
    EXPECT_EQ(read(Files{{name, "1"}}), (Files{{"ana", "1"}})) << name;
  }
}

TEST_F(Intake, HoldsWhatItCannotSettleAndNamesIt) {
  const std::string whole = zipped({{"fast_sum.cu", "1"}});
  EXPECT_EQ(read({{"a/old/fast_sum.cu", "1"},
                  {"a/new/fast_sum.cu", "2"},
                  {"b.zip", whole.substr(0, whole.size() - 30)},
                  {"c/fast_sum.cu", std::string(2 << 20, ' ')},
                  {"d/fastsum_final.cu", "1"},
                  {"e/x/fast_sum.cu", "same"},
                  {"e/y/fast_sum.cu", "same"},
                  {"f.zip", zipped({{"../../fast_sum.cu", "1"}})},
                  {"loose.txt", ""}}),
            (Files{{"a", "held"},
                   {"b", "held"},
                   {"c", "held"},
                   {"d", "held"},
                   {"e", "same"},
                   {"f", "held"}}));
  for (const char* name : {"a/new/fast_sum.cu, a/old/fast_sum.cu", "b.zip is a damaged", "1 MiB",
                           "fastsum_final.cu", "../../fast_sum.cu", "loose.txt"}) {
    EXPECT_CONTAINS(said_, name);
  }
}

TEST_F(Intake, RefusesArchivesPastTheLimitsAndKeepsTheOthers) {
  std::string nested = zipped({{"fast_sum.cu", "1"}});
  for (int depth = 0; depth < 2; ++depth) nested = zipped({{"in.zip", nested}});
  EXPECT_EQ(read({{"deep.zip", zipped({{"in.zip", nested}})},
                  {"fine.zip", nested},
                  {"large.zip", zipped({{"fast_sum.cu", std::string(9000, ' ')}})}},
                 {.bytes = 8000}),
            (Files{{"deep", "held"}, {"fine", "1"}, {"large", "held"}}));
}

TEST_F(Intake, FollowsNoLink) {
  const fs::path download = folder_.path() / "class";
  write_files(folder_.path(), {{"canary.cu", "canary"}, {"class/a/other.txt", ""}});
  fs::create_symlink(folder_.path() / "canary.cu", download / "a/fast_sum.cu");
  fs::create_directory_symlink(course_.root / "labs", download / "c");
  ASSERT_TRUE(run_process({{"tar", "czf", "b.tar.gz", "a"}, {}, download}).succeeded());
  EXPECT_EQ(read(download), (Files{{"a", "held"}, {"b", "held"}, {"c", "held"}}));
}

TEST_F(Intake, ADamagedDownloadIsAnErrorOrLosesNoStudent) {
  const std::string whole = zipped({{"a/fast_sum.cu", "1"}, {"b/fast_sum.cu", "2"}});
  const fs::path download = folder_.path() / "class.zip";
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    write_scratch_file(download, whole.substr(0, random() % whole.size()));
    try {
      EXPECT_EQ(read(download).size(), 2);
    } catch (const std::runtime_error& error) {
      EXPECT_CONTAINS(error.what(), "class.zip is a damaged");
    }
  }
}

}  // namespace
}  // namespace warplab
