// What an instructor types into grades.csv.
#include <random>

#include "classroom/gradebook/worksheet_times.hpp"
#include "classroom/marks/lateness.hpp"
#include "classroom/run/returning.hpp"
#include "tests/classroom/class_run.hpp"

namespace warplab {
namespace {

class Typing : public ClassRun {
 protected:
  Typing() { run(); }

  // What export would enter, or its refusal.
  std::string exported(const std::string& lab = "", bool extra_credit = false) const {
    try {
      const Assessment assessment(record_, results_);
      std::string text;
      for (const Grade& grade : grades_to_enter(assessment, lab, extra_credit).grades) {
        text += grade.student.name + "=" + points_text(grade.points) + " ";
      }
      return text;
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  std::string page(const std::string& student) const {
    return read_file(results_.root() / "feedback" / (student + ".html"));
  }
};

TEST_F(Typing, ACorrectionOutlivesRegradesAndIsFlaggedWhenTheWorkChanges) {
  type("a", "02_sum", "33,5");
  type("a", "reason", "<i>appeal");
  conditions_.seed = 8;
  run();
  EXPECT_EQ(cell("a", "total"), "43.5");
  EXPECT_CONTAINS(page("a"), "corrected by your instructor, from 20");
  EXPECT_CONTAINS(page("a"), "&#60;i&#62;appeal");
  EXPECT_LACKS(page("b"), "your instructor");

  write_files(download_, {{"a/add.cu", "15"}});
  run();
  EXPECT_EQ(cell("a", "total") + cell("a", "review"), "48.5");
  write_files(download_, {{"a/fast_sum.cu", "50"}});
  run();
  run();
  EXPECT_EQ(cell("a", "total"), "48.5");
  EXPECT_EQ(cell("a", "review"), "the work has changed since you typed 02_sum");
  type("a", "review", "");
  run();
  EXPECT_EQ(cell("a", "review"), "");
  type("a", "02_sum", "auto");
  run();
  EXPECT_EQ(cell("a", "total"), "65");
}

TEST_F(Typing, ACopyFromBeforeARegradeChangesOnlyWhatWasTypedInIt) {
  type("b", "01_add", "12");
  const std::string still_open = read_file(results_.grades_file());
  type("c", "style (5)", "1");
  write_files(download_, {{"a/fast_sum.cu", "50"}});
  run();
  write_file(results_.grades_file(), still_open);
  run();
  EXPECT_EQ(cell("a", "02_sum") + " " + cell("b", "01_add") + " " + cell("c", "style (5)"),
            "50 12 1");
}

TEST_F(Typing, OwnColumnsCountWhenTheyHaveAMaximum) {
  type("a", "Style (10)", "7");
  type("b", "room", "12");
  run();
  EXPECT_EQ(exported(), "a=37 b= c= ");
  EXPECT_EQ(cell("a", "max_points") + " " + cell("b", "room"), "160 12");
  EXPECT_CONTAINS(page("a"), "7 / 10");
  EXPECT_LACKS(page("b"), "room");
}

TEST_F(Typing, RowsCanBeAddedRenamedAndLeftOut) {
  type("b", "student", "Bo");
  write_file(results_.grades_file(), read_file(results_.grades_file()) + "d,1,2\n,9,9\n");
  run();
  run();
  EXPECT_EQ(exported(), "a=30 Bo=40 c=40 d=3 ");
  write_file(results_.grades_file(), "Grades\n\nstudent;02_sum\nc;1\nBo;30\n");
  EXPECT_EQ(exported(), "Bo=40 c=1 ");
  run();
  EXPECT_EQ(exported(), "a=30 Bo=40 c=1 ");
}

TEST_F(Typing, ACellThatCannotBeReadStopsTheRunAndLosesNothing) {
  type("b", "01_add", "ten");
  const std::string typed = read_file(results_.grades_file());
  EXPECT_CONTAINS(error_of([&] { run(); }), "grades.csv:3: 01_add is \"ten\"");
  EXPECT_EQ(read_file(results_.grades_file()), typed);
}

TEST_F(Typing, ExportRefusesPointsOutOfRangeAndTotalsThatDisagree) {
  type("a", "02_sum", "60");
  EXPECT_CONTAINS(exported("01_add", true),
                  "csv:2: a: the total is 30, but its columns add up to 70");
  type("a", "total", "70");
  EXPECT_CONTAINS(exported(), "--extra-credit");
  EXPECT_EQ(exported("", true), "a=70 b=40 c=40 ");
  type("a", "02_sum", "-1");
  EXPECT_CONTAINS(exported("", true), "below 0");
  type("a", "02_sum", "");
  EXPECT_EQ(exported(), "a=70 b=40 c=40 ");
  type("a", "total", "9");
  run();
  EXPECT_CONTAINS(exported(), "the total is 9, but its columns add up to 10");
}

TEST_F(Typing, LateWorkLosesAShareForEachDayAfterItsExtension) {
  deadline_ = "2027-01-10T23:59Z";
  late_penalty_ = "10%/day";
  type("a", "submitted", "2027-01-10 23:59:59 Z");
  type("b", "submitted", "2027-01-12 00:00 Z");
  run();
  EXPECT_EQ(exported(), "a=30 b=32 c=40 ");
  EXPECT_EQ(exported("02_sum"), "a=20 b=24 c=40 ");
  EXPECT_CONTAINS(page("b"), "2 days");
  EXPECT_CONTAINS(cell("c", "review"), "time of submission is not known");
  type("b", "extension", "24 h");
  type("c", "late", "late");
  run();
  EXPECT_EQ(exported(), "a=30 b=36 c= ");
  type("b", "late_penalty", "0");
  type("c", "late", "30");
  run();
  EXPECT_EQ(exported(), "a=30 b=40 c=0 ");
}

TEST_F(Typing, MoodlesWorksheetGivesTimesAndExtensions) {
  const fs::path file = folder_.path() / "worksheet.csv";
  write_file(file,
             "Identifier;Full name;Status;Grade;Last modified (submission)\n"
             "Participant 1;a;Submitted - 1 day late;;Monday, 11 January 2027, 1:05 PM\n"
             "Participant 2;b;Submitted - Extension granted until: Friday, 15 January 2027, 12:00 "
             "AM;;Monday, January 11, 2027, 9:00 AM\n");
  take_times_from_worksheet(file, record_);
  EXPECT_EQ(parse_moment(record_.students[0].identity.submitted), parse_moment("2027-01-11 13:05"));
  EXPECT_TRUE(record_.students[0].identity.late);
  EXPECT_EQ(parse_moment(record_.students[1].identity.extension), parse_moment("2027-01-15 00:00"));
  for (const char* unclear : {"1/5/2027", "2027-02-30", "27-01-05", "2027-01-05 noon"}) {
    EXPECT_EQ(parse_moment(unclear), std::nullopt) << unclear;
  }
}

TEST_F(Typing, AnyMixOfCorrectionsAndRegradesKeepsEachCorrection) {
  std::mt19937 random(1);
  std::map<std::string, std::string> expected{{"a", "20"}, {"b", "30"}, {"c", "40"}};
  std::set<std::string> corrected;
  for (int step = 0; step < 30; ++step) {
    const std::string student(1, "abc"[random() % 3]);
    const std::string points = std::to_string(1 + random() % 50);
    if (random() % 4 == 0 && points != expected[student]) {
      type(student, "02_sum", expected[student] = points);
      corrected.insert(student);
    } else {
      write_files(download_, {{student + "/fast_sum.cu", points}});
      if (!corrected.contains(student)) expected[student] = points;
    }
    run();
    for (const auto& [name, text] : expected) ASSERT_EQ(cell(name, "02_sum"), text) << step;
  }
}

}  // namespace
}  // namespace warplab
