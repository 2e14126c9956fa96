// What the instructor has typed into grades.csv, kept apart from what the grader found.
//
// Each row that was ever written is remembered under the tag in its `row` cell. A cell that differs
// from it is a decision, even in a copy of the file that was opened before a regrade.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/gradebook/sheet.hpp"

namespace warplab {

using Cells = std::map<std::string, std::string>;  // by column_key

// A heading, however its letter case and spaces were typed.
std::string column_key(std::string_view heading);

struct WrittenRow {
  std::string student;  // their Identity::key
  Cells cells;
  Cells work;  // for each lab, a hash of what they had handed in
};

struct Decision {
  std::string text;
  Cells work;  // as it was then
};

using Decisions = std::map<std::string, Decision>;  // by column_key

struct Ledger {
  int schema_version = 1;
  std::vector<std::string> own_columns;        // headings that the instructor added
  std::map<std::string, Decisions> decisions;  // by student
  std::map<std::string, WrittenRow> written;   // by tag
  std::vector<std::string> latest;             // the tags in the last grades.csv

  // Adds it to `written` and `latest`, and gives its tag.
  std::string remember(const WrittenRow& row);
};

Ledger load_ledger(const fs::path& file);
void save_ledger(const fs::path& file, const Ledger& ledger);

// The headings that follow `total`. All before it are `student`, labs and the instructor's own.
const std::vector<std::string>& last_headings();

// 10 for "style (10)" and "style /10"; nothing for a column that does not count.
std::optional<double> maximum_in(const std::string& heading);

Sheet open_grades(const fs::path& file);
Cells cells_of(const Sheet& sheet, const SheetRow& row);

// Takes the sheet's decisions into the ledger, and gives each student's row. Throws for a cell that
// cannot be understood.
std::map<std::string, const SheetRow*> take_decisions(const Sheet& sheet, Ledger& ledger);

}  // namespace warplab
