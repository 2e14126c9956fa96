// Where each LMS's own export keeps its students and their grades.
#pragma once

#include "classroom/gradebook/sheet.hpp"

namespace warplab {

struct Roster {
  struct Member {
    const SheetRow* row = nullptr;
    std::string id;  // as the LMS also writes it into the names of downloaded files
    std::string name;
    std::vector<std::string> logins;  // whatever else a folder might be named after
    std::vector<std::string> groups;  // cells that may name their group
    std::string closed;               // why an upload skips their cell, as the end of a sentence
  };
  std::vector<Member> members;
  std::size_t grade_column = 0;
  std::optional<std::size_t> comment_column;
  std::string maximum;  // as written; empty when the sheet does not say
};

struct GradebookFormat {
  std::string lms;  // as in Identity, and the subcommand of `export`
  std::string description;
  std::string expected_header;
  Sheet::IsHeader is_header;
  // `column` is the user's name for the one to fill, or empty.
  Roster (*read_roster)(const Sheet& sheet, const std::string& column);
};

const std::vector<GradebookFormat>& gradebook_formats();
const GradebookFormat& gradebook_format(const std::string& lms);

}  // namespace warplab
