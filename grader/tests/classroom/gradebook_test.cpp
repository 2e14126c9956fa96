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
  return fill_gradebook(gradebook_format(lms), folder.path() / "book.csv", grades, options);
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
  const FilledGradebook book = fill(
      "canvas", canvas_book("", "\"5.00\""),
      {{{"onestudent", "canvas", "11"}, 87}, {{"student_twö"}, 0}, {{"s3"}, 1}, {{"nobody"}, 1}},
      {"lab 5, sums", 100});
  EXPECT_EQ(book.text, canvas_book("87", "0"));
  EXPECT_EQ(join(book.not_entered, "|"), "nobody: matches no row|s3: Three, Student is excused");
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
  const std::vector<Grade> grades{{{"Student One", "moodle", "41"}, 87.5}};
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

// Each row's grade, in a book whose last column it is.
std::string last_cells(const FilledGradebook& book) {
  std::string cells;
  for (const std::string_view line : split_lines(book.text)) cells += line.substr(line.rfind(','));
  return cells.substr(cells.find(',', 1));
}

constexpr const char* kCanvasClass =
    "Student,ID,SIS User ID,SIS Login ID,Lab (1)\n"
    "\"Mu\u0308ller, Zoe\u0308\",1,01,zm,\n\"Lin, Li\",2,02,ll,\n\"Roe, Sam\",3,03,sr,\n"
    "\"Poe, Al\",4,04,ap,N/A\n";

TEST(Gradebook, TakesAnIdOnlyWhenTheNameAgrees) {
  const auto entered = [](const Identity& student) {
    return last_cells(fill("canvas", kCanvasClass, {{student, 7}}));
  };
  for (const Identity& student : std::vector<Identity>{{"müllerzoë", "canvas", "1"},
                                                       {"mllerzo", "canvas", "1"},
                                                       {"ZOË MÜLLER"},
                                                       {"Zoe Muller", "gradescope", "01"},
                                                       {"Z", "gradescope", "01", false, "zm@x"}}) {
    EXPECT_EQ(entered(student), ",7,,,N/A") << student.name;
  }
  EXPECT_EQ(entered({"lilin", "canvas", "2"}), ",,7,,N/A");
  for (const Identity& student :
       std::vector<Identity>{{"roesam", "canvas", "1"},
                             {"team2", "canvas", "2"},
                             {"Sam Roe", "gradescope", "02"},
                             {"Sam Roe", "gradescope", "03", false, "ll@x"},
                             {"poeal", "canvas", "4"}}) {
    EXPECT_EQ(entered(student), ",,,,N/A") << student.name;
    EXPECT_EQ(fill("canvas", kCanvasClass, {{student, 7}}).not_entered.size(), 1);
  }
}

TEST(Gradebook, GivesEachMemberOfACanvasGroupItsGrade) {
  const TemporaryFolder folder;
  const FillOptions options{.groups = folder.path() / "groups.csv"};
  write_file(options.groups,
             "name,canvas_user_id,login_id,group_name\nx,1,zm,Team 2\ny,2,ll,Team 2\nz,3,sr,B\n");
  EXPECT_EQ(last_cells(fill("canvas", kCanvasClass, {{{"team2", "canvas", "2"}, 7}}, options)),
            ",7,7,,N/A");
  EXPECT_EQ(last_cells(fill("canvas", kCanvasClass, {{{"team-2"}, 7}, {{"ll"}, 5}}, options)),
            ",7,5,,N/A");
  EXPECT_EQ(fill("canvas", kCanvasClass, {{{"team2", "canvas", "3"}, 7}}, options).filled, 0);
  const FilledGradebook no_roster = fill("canvas", kCanvasClass, {{{"pair_12", "canvas", "2"}, 7}});
  EXPECT_EQ(last_cells(no_roster), ",,7,,N/A");
  EXPECT_CONTAINS(join(no_roster.not_entered, "|"), "is a group");
  write_file(options.groups, "Email;Team\nnobody;A\n");
  EXPECT_CONTAINS(error_of([&] { fill("canvas", kCanvasClass, {}, options); }), "csv:2: nobody");
}

TEST(Gradebook, NeverTakesAMoodleGroupsIdForAParticipants) {
  const std::vector<Grade> grades{{{"Red", "moodle", "1"}, 10}, {{"Blue", "moodle", "2"}, 20}};
  const std::string rows = "P 1,Ana,Blue,,100\nP 2,Bo,Red,,100\nP 3,Cy,Red,,100\n";
  for (const std::string header :
       {"Identifier,Full name,Group,Grade,Maximum Grade\n", "ID,Nombre,Grupo,Nota,Nota máxima\n"}) {
    EXPECT_EQ(fill("moodle", header + rows, grades).text,
              header + "P 1,Ana,Blue,20,100\nP 2,Bo,Red,10,100\nP 3,Cy,Red,10,100\n");
  }
  EXPECT_EQ(fill("moodle", "Identifier,Full name,x,Grade,Maximum Grade\n" + rows, grades).filled,
            0);
}

TEST(Gradebook, ListsWhatMoodleSkipsAndKeepsTheInstructorsComments) {
  const std::string header =
      "Identifier,Grade,Maximum Grade,Grade can be changed,Feedback comments\n";
  std::vector<Grade> grades;
  for (const char* id : {"1", "2", "3"})
    grades.push_back({{"Participant", "moodle", id}, 5, "<b>,"});
  const FilledGradebook book = fill(
      "moodle",
      header + "Participant 1,,100,No,\nParticipant 2,,100,Yes,mine\nParticipant 3,,100\n", grades);
  EXPECT_EQ(book.text, header +
                           "Participant 1,,100,No,\nParticipant 2,5,100,Yes,mine\n"
                           "Participant 3,5,100,,\"Warplab: &#60;b&#62;,\"\n");
  EXPECT_CONTAINS(join(book.not_entered, "|"), "Moodle skips it");
  EXPECT_CONTAINS(error_of([] { fill("moodle", "Identifier,Grade,Scale\nP 1,,a\n", {}); }),
                  "scale");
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
