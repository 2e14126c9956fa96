// The files that people read: grades.csv, the summary, and each student's result and feedback.
#pragma once

#include "classroom/marks/marks.hpp"
#include "classroom/run/results_folder.hpp"

namespace warplab {

// A class's stored results, with all that has been typed into grades.csv.
struct Assessment {
  Assessment(const ClassRecord& record, const ResultsFolder& folder);
  Assessment(const Assessment&) = delete;  // the marks point to the standings
  Assessment& operator=(const Assessment&) = delete;

  std::vector<Standing> standings;
  std::optional<Sheet> sheet;                       // grades.csv as it is now
  std::map<std::string, const SheetRow*> in_sheet;  // by student
  Ledger ledger;
  std::vector<Marks> marks;
};

// To call before a new record replaces the folder's. Throws when grades.csv cannot be understood.
void secure_decisions(const ResultsFolder& folder);

std::string feedback_page(const Report& report, const Marks& marks);

void publish(const ClassRecord& record, const ResultsFolder& folder, Assessment& assessment);

}  // namespace warplab
