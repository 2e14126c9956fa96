#include "classroom/gradebook/grades_file.hpp"
#include "classroom/run/jobs.hpp"
#include "classroom/run/planning.hpp"
#include "classroom/run/publishing.hpp"
#include "grading/sources.hpp"
#include "tests/classroom/expectations.hpp"
#include "tests/classroom/small_course.hpp"

namespace warplab {
namespace {

// The stand-in for the grader gives a file as many points as it says.
class ClassRun : public testing::Test {
 protected:
  ClassRun() {
    write_files(download_, {{"a/add.cu", "10"},
                            {"a/fast_sum.cu", "20"},
                            {"b/add.cu", "10"},
                            {"b/fast_sum.cu", "30"},
                            {"c/fast_sum.cu", "40"}});
  }

  // Gives grades.csv.
  std::string run(const Share& share = {}) {
    graded_ = 0;
    record_ = plan_class(download_, course_, course_.select(""), conditions_, results_);
    results_.save(record_);
    const auto grade = [&](const GradedTask& task, const fs::path& work) {
      if (graded_ == dies_after_) throw std::runtime_error("killed");
      ++graded_;
      const int points =
          std::stoi(task_sources(course_.select(task.name + ".cu")[0], work).at(0).contents);
      return TaskResult{.lab = task.lab,
                        .task = task.name,
                        .status = points == faults_on_ ? Status::kUngraded : Status::kPassed,
                        .points = points,
                        .max_points = task.max_points};
    };
    grade_jobs(unfinished_jobs(record_, results_, share), conditions_, results_, grade, 1);
    published_ = publish(record_, results_);
    return read_file(results_.grades_file());
  }

  TemporaryFolder folder_;
  Course course_ = write_small_course(folder_.path() / "course");
  fs::path download_ = folder_.path() / "class";
  ResultsFolder results_{download_ / "results"};
  Conditions conditions_{.seed = 7, .backend = "emulator"};
  ClassRecord record_;
  Published published_;
  int graded_ = 0;
  int dies_after_ = -1;
  int faults_on_ = -1;
};

TEST_F(ClassRun, GradesEachDistinctAnswerOnce) {
  EXPECT_EQ(run(),
            "student,01_add,02_sum,total,max_points,speed,lms,id,late,review,notes\n"
            "a,10,20,30,150,estimated by the emulator,,,,,\n"
            "b,10,30,40,150,estimated by the emulator,,,,,\n"
            "c,0,40,40,150,estimated by the emulator,,,,,\n");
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
  EXPECT_TRUE(published_.standings[1].unfinished);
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

TEST_F(ClassRun, KeepsAnInstructorsCorrections) {
  const std::string corrected = run() + "d,1,2,3\n";
  write_file(results_.grades_file(), corrected);
  run();
  EXPECT_EQ(read_file(published_.edited_grades), corrected);
  run();
  EXPECT_TRUE(published_.edited_grades.empty());
}

TEST_F(ClassRun, NamesStayText) {
  const std::string name = "=1+1,\"<b>\xE9";
  write_files(download_, {{name + "/add.cu", "10"}, {"A/add.cu", "10"}, {"A/<i>.cu", ""}});
  EXPECT_CONTAINS(run(), "\n\"'=1+1,\"\"<b>\uFFFD\",10,");
  EXPECT_EQ(read_grades(results_.grades_file(), {}, "01_add")[0].student.name, "=1+1,\"<b>\uFFFD");
  for (const fs::path& page : {results_.summary_file(), results_.root() / "feedback/A.html"}) {
    EXPECT_LACKS(read_file(page), "<i>.cu");
    EXPECT_LACKS(read_file(page), "\"<b>");
  }
  EXPECT_TRUE(fs::exists(results_.root() / "feedback/a_2.html"));
}

TEST_F(ClassRun, TwoRunsCannotShareAFolder) {
  const Descriptor first = results_.lock();
  EXPECT_CONTAINS(error_of([&] { results_.lock(); }), "another warplab grade");
}

}  // namespace
}  // namespace warplab
