#include "tests/classroom/class_run.hpp"

#include "classroom/run/source_layout.hpp"

namespace warplab {
namespace {

TEST_F(ClassRun, GradesEachDistinctAnswerOnce) {
  const std::string grades = run();
  for (const char* start :
       {"student,01_add,02_sum,total,max_points,speed,lms,id,late,review,notes,",
        "\na,10,20,30,150,estimated by the emulator,,,,,", "\nb,10,30,40,150,",
        "\nc,0,40,40,150,"}) {
    EXPECT_CONTAINS(grades, start);
  }
  EXPECT_EQ(graded_, 4);
  EXPECT_EQ(report_from_json(read_file(results_.root() / "results/b.json")).seed, 7);
}

TEST_F(ClassRun, ResumesWhereItWasKilled) {
  dies_after_ = 3;
  EXPECT_EQ(error_of([&] { run(); }), "killed");
  EXPECT_FALSE(fs::exists(results_.grades_file()));
  EXPECT_CONTAINS(run(), "c,0,40,40");
  EXPECT_EQ(graded_, 1);
}

TEST_F(ClassRun, RegradesOnlyWhatChanged) {
  run();
  write_files(download_, {{"c/fast_sum.cu", "45"}});
  write_files(course_.root, {{"labs/02_sum/README.md", "a typo mended"}});
  EXPECT_CONTAINS(run(), "c,0,45,45");
  EXPECT_EQ(graded_, 1);
  write_files(course_.root, {{"labs/02_sum/sum.cuh", "another interface"}});
  run();
  EXPECT_EQ(graded_, 3);
  conditions_.card = "another card";
  run();
  EXPECT_EQ(graded_, 4);
}

TEST_F(ClassRun, AFaultOfTheMachineIsABlankAndIsTriedAgain) {
  faults_on_ = 30;
  EXPECT_CONTAINS(run(), "\nb,10,,,");
  EXPECT_TRUE(assessment_->standings[1].unfinished);
  faults_on_ = -1;
  EXPECT_CONTAINS(run(), "\nb,10,30,40,");
  EXPECT_EQ(graded_, 1);
}

TEST_F(ClassRun, ADamagedResultIsGradedAgain) {
  const std::string grades = run();
  for (const auto& entry : fs::recursive_directory_iterator(results_.store())) {
    if (entry.path().extension() == ".json") fs::resize_file(entry.path(), graded_-- % 2 * 40);
  }
  EXPECT_EQ(run(), grades);
  EXPECT_EQ(graded_, 4);
}

TEST_F(ClassRun, SharesAddUpToTheWhole) {
  run({0, 2});
  const int first = graded_;
  const std::string merged = run({1, 2});
  EXPECT_EQ(first + graded_, 4);
  fs::remove_all(results_.root());
  EXPECT_EQ(run(), merged);
}

TEST_F(ClassRun, ALatecomerJoinsTheClass) {
  run();
  download_ = folder_.path() / "late";
  write_files(download_, {{"d/fast_sum.cu", "5"}, {"a/fast_sum.cu", "25"}});
  run();
  EXPECT_EQ(graded_, 2);
  EXPECT_EQ(cell("a", "total"), "35");
  EXPECT_CONTAINS(cell("a", "notes"), "add.cu is from an earlier submission");
  EXPECT_EQ(cell("b", "total"), "40");
  EXPECT_EQ(cell("d", "total"), "5");
  EXPECT_CONTAINS(error_of([&] {
                    plan_class(download_, course_, course_.select("sum"), conditions_, results_);
                  }),
                  "b is not in these submissions");
  replace_ = true;
  run();
  EXPECT_EQ(cell("a", "total"), "25");
  EXPECT_EQ(cell("b", "total"), "no such student");
}

TEST_F(ClassRun, AStudentIsKnownAgainByIdOrElseByName) {
  replace_ = true;
  download_ = folder_.path() / "moodle";
  write_files(download_, {{"Zo\u00eb_1_assignsubmission_file/add.cu", "1"},
                          {"Kim_2_assignsubmission_file/add.cu", "2"}});
  run();
  replace_ = false;
  download_ = folder_.path() / "more";
  write_files(download_, {{"Zoe\u0308/add.cu", "11"}, {"Kim_3_assignsubmission_file/add.cu", "3"}});
  run();
  EXPECT_EQ(cell("Zo\u00eb", "total") + " " + cell("Zo\u00eb", "id"), "11 1");
  EXPECT_EQ(cell("Kim", "total"), "2");
  EXPECT_EQ(cell("Kim (3)", "total"), "3");
}

TEST_F(ClassRun, TwoRepositoriesOfOneStudentAreBlankWhereTheyDiffer) {
  write_files(download_, {{"a-1/add.cu", "10"}, {"a-1/fast_sum.cu", "45"}, {"e-1/add.cu", "7"}});
  run();
  for (const char* name : {"a", "a-1"}) {
    EXPECT_EQ(cell(name, "01_add") + "," + cell(name, "02_sum"), "10,");
    EXPECT_CONTAINS(cell(name, "review"), "a and a-1 may be the same student (it earns");
  }
  EXPECT_EQ(cell("e-1", "total"), "7");
}

TEST_F(ClassRun, ARivalUnderAnotherNameMattersOnlyWhenTheAnswerFails) {
  const std::string rival = "50; void fast_sum() {}";
  write_files(download_, {{"a/v2.cu", rival}, {"d/v2.cu", rival}, {"d/fast_sum.cu", "0"}});
  run();
  EXPECT_EQ(cell("a", "02_sum"), "20");
  EXPECT_EQ(cell("d", "02_sum"), "");
  EXPECT_CONTAINS(cell("d", "review"), "the answer may be d/v2.cu");
}

TEST_F(ClassRun, PointsOutEqualCodeToTheInstructorAlone) {
  write_files(course_.root,
              {{"solutions/02_sum/fast_sum.cu", "9; int f(int n) { return n * 2; }"}});
  write_files(download_, {{"a/fast_sum.cu", "9; int g(int m) {\n  return m*2;  // mine\n}"},
                          {"b/fast_sum.cu", "9; int f(int n) { return n * 3; }"},
                          {"c/fast_sum.cu", "9; /* x */ int h(int k) { return k * 3; }"},
                          {"d/fast_sum.cu", "9; int f(int n) { return n + 3; }"}});
  run();
  EXPECT_CONTAINS(cell("a", "notes"), "fast_sum: same code as the reference solution");
  EXPECT_CONTAINS(cell("b", "notes"), "fast_sum: same code as c");
  EXPECT_EQ(cell("d", "notes"), "");
  EXPECT_EQ(cell("a", "02_sum"), "9");
  EXPECT_LACKS(read_file(results_.root() / "feedback/b.html"), "same code");

  const std::vector<ZipEntry> files = source_layout(course_, record_, results_);
  ASSERT_EQ(files.size(), 5);
  EXPECT_CONTAINS(files[0].contents, "// TODO");
  EXPECT_EQ(files[1].name, "submissions/a.cpp");
  EXPECT_CONTAINS(files[1].contents, "// mine");
}

TEST_F(ClassRun, NamesStayText) {
  const std::string name = "=1+1,\"<b>\xE9";
  write_files(download_, {{name + "/add.cu", "10"}, {"A/add.cu", "10"}, {"A/<i>.cu", ""}});
  EXPECT_CONTAINS(run(), "\n\"'=1+1,\"\"<b>\uFFFD\",10,");
  EXPECT_EQ(cell("=1+1,\"<b>\uFFFD", "total"), "10");
  for (const fs::path& page : {results_.summary_file(), results_.root() / "feedback/A.html"}) {
    EXPECT_LACKS(read_file(page), "<i>.cu");
    EXPECT_LACKS(read_file(page), "\"<b>");
  }
  EXPECT_TRUE(fs::exists(results_.root() / "feedback/a_2.html"));
  run();
  EXPECT_TRUE(assessment_->ledger.decisions.empty());
}

TEST_F(ClassRun, TwoRunsCannotShareAFolder) {
  const Descriptor first = results_.lock();
  EXPECT_CONTAINS(error_of([&] { results_.lock(); }), "another warplab grade");
}

}  // namespace
}  // namespace warplab
