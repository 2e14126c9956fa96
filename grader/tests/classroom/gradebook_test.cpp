#include <random>

#include "classroom/gradebook/filling.hpp"
#include "support/text.hpp"
#include "tests/classroom/expectations.hpp"

namespace warplab {
namespace {

FilledGradebook fill(const std::string& lms, const std::string& text,
                     const std::vector<Grade>& grades,
                     const FillOptions& options = {.max_points = 100}) {
  const TemporaryFolder folder;
  write_scratch_file(folder.path() / "book.csv", text);
  return fill_gradebook(gradebook_formats().at(lms == "canvas" ? 0 : 1), folder.path() / "book.csv",
                        grades, options);
}

std::string canvas_book(const std::string& first, const std::string& second) {
  return "\xEF\xBB\xBFStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (7),\"Lab 5, sums "
         "(8)\",Final Score\r\n"
         ",,,,,,Manual Posting,\r\n"
         "    Points Possible,,,,,10.00,100.00,(read only)\r\n"
         "\"One, Student\",11,007,s1@example.edu,A,9.00," +
         first +
         ",90\r\n\r\n"
         "\"Twö, Student\",12,008,s2,\"A\nB\",," +
         second +
         ",\r\n"
         "\"Three, Student\",13,009,s3,A,,EX,";
}

TEST(Gradebook, ChangesOnlyTheGradeCellsOfACanvasExport) {
  const FilledGradebook book =
      fill("canvas", canvas_book("", "\"5.00\""),
           {{{"x", "canvas", "11"}, 87}, {{"student_twö"}, 0}, {{"s3"}, 1}, {{"nobody"}, 1}},
           {"lab 5, sums", 100});
  EXPECT_EQ(book.text, canvas_book("87", "0"));
  EXPECT_EQ(join(book.not_entered, "|"), "nobody: matches no row|s3: is excused");
  EXPECT_EQ(join(book.replaced, "|"), "Twö, Student: 5.00 is now 0");
}

TEST(Gradebook, NeverGuessesAColumnAScaleOrAStudent) {
  const std::string text = canvas_book("", "");
  EXPECT_CONTAINS(error_of([&] { fill("canvas", text, {}); }), "--column: \"Quiz (7)\"");
  EXPECT_CONTAINS(error_of([&] { fill("canvas", text, {}, {"8", 500}); }), "out of 100");
  EXPECT_EQ(fill("canvas", text, {{{"S1"}, 433}}, {"8", 500, true}).text, canvas_book("86.6", ""));
  const FilledGradebook book = fill(
      "canvas", text, {{{"s1"}, 1}, {{"onestudent"}, 2}, {{"s2"}, {}}, {{"s2", "canvas", "99"}, 3}},
      {"8", 100});
  EXPECT_EQ(book.text, text);
  EXPECT_EQ(book.not_entered.size(), 4);
}

TEST(Gradebook, FillsAMoodleWorksheetInAnyLanguage) {
  const auto english = [](const std::string& grade) {
    return "Lab 5\nIdentifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified "
           "(grade)\"\n"
           "\"Participant 41\",\"Student One\",Submitted," +
           grade + ",100.00,-\n";
  };
  const auto german = [](const std::string& grade) {
    return "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
           "Teilnehmer/in41;Student One;Abgegeben;" +
           grade +
           ";100,00;Montag, 4. Januar, 10:00\n"
           "Teilnehmer/in42;Student Two;Keine Abgabe;;100,00;-\n";
  };
  const std::vector<Grade> grades{{{"x", "moodle", "41"}, 87.5}};
  EXPECT_EQ(fill("moodle", english(""), grades).text, english("87.5"));
  EXPECT_EQ(fill("moodle", german(""), grades).text, german("87,5"));
  EXPECT_EQ(join(fill("moodle", german(""), grades).no_submission, "|"), "Student Two");
}

TEST(Gradebook, NamesWhatIsWrongWithAFile) {
  EXPECT_CONTAINS(error_of([] { fill("canvas", "name,score\n", {}); }), "Grades > Export");
  EXPECT_CONTAINS(error_of([] { fill("canvas", std::string("S\0t\0", 4), {}); }), "CSV UTF-8");
  EXPECT_CONTAINS(error_of([] { fill("canvas", "Student,ID,A (1)\n\"x,1,\n", {}); }),
                  "csv:2: a quotation");
}

TEST(Gradebook, ReadsCorrectedGradesAndRefusesContradictions) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "grades.csv";
  write_scratch_file(file, "student;a;b;total;lms;id\nx;1,5;2;;;\ny;1;;;;\n");
  EXPECT_EQ(read_grades(file, {"a", "b"}, "")[0].points, 3.5);
  EXPECT_EQ(read_grades(file, {"a", "b"}, "")[1].points, std::nullopt);
  write_scratch_file(file, "student,a,b,total,lms,id\nx,5,2,3,,\n");
  EXPECT_CONTAINS(error_of([&] { read_grades(file, {"a", "b"}, ""); }), "csv:2: the total is 3");
}

TEST(Gradebook, AnyCellSurvivesWritingAndReading) {
  const TemporaryFolder folder;
  std::mt19937 random(1);
  std::vector<std::string> cells(300);
  for (std::string& cell : cells) {
    for (int i = 0; i < 4; ++i) cell += "a\",;=@"[random() % 6];
  }
  write_scratch_file(folder.path() / "x.csv", csv_row(cells));
  const Sheet sheet(
      folder.path() / "x.csv", [](const SheetRow&, const SheetRow&) { return true; }, "");
  for (std::size_t i = 0; i < cells.size(); ++i) {
    EXPECT_EQ(without_formula_guard(sheet.header()[i]), cells[i]);
  }
}

}  // namespace
}  // namespace warplab
