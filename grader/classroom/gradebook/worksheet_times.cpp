#include "classroom/gradebook/worksheet_times.hpp"

#include "classroom/gradebook/matching.hpp"
#include "classroom/marks/lateness.hpp"
#include "support/text.hpp"

namespace warplab {

void take_times_from_worksheet(const fs::path& file, ClassRecord& record) {
  constexpr std::string_view kExtension = "Extension granted until:";
  const GradebookFormat& format = gradebook_format("moodle");
  const Sheet sheet(file, format.is_header, format.expected_header);
  const auto cell = [&](const SheetRow& row, const char* heading) {
    return row[sheet.header().find(heading).value_or(row.cells.size())];
  };
  const auto time_in = [&](const SheetRow& row, const std::string& text) -> std::string {
    if (text.empty() || text == "-") return {};
    if (const std::optional<Moment> moment = parse_moment(text)) return moment_text(*moment);
    sheet.refuse(row, "cannot read the time \"" + text +
                          "\". Use the worksheet as Moodle wrote it, in English.");
  };
  if (!sheet.header().find("Last modified (submission)")) {
    sheet.refuse(sheet.header(),
                 "there is no column \"Last modified (submission)\". Set your language in Moodle "
                 "to English, and download the worksheet again.");
  }
  const Roster roster = format.read_roster(sheet, "");
  const MemberIndex index(roster, format.lms);
  bool any = false;
  for (Student& student : record.students) {
    const Match match = index.find(student.identity);
    if (!match.problem.empty()) continue;
    any = true;
    const SheetRow& row = *(match.own != nullptr ? match.own : *match.group.begin())->row;
    const std::string status = cell(row, "Status");
    const std::size_t granted = status.find(kExtension);
    Identity& who = student.identity;
    who.submitted = time_in(row, cell(row, "Last modified (submission)"));
    who.late = status.find(" late") != std::string::npos;
    who.extension =
        time_in(row, granted == std::string::npos
                         ? cell(row, "Due date")
                         : std::string(trim(status.substr(granted + kExtension.size()))));
  }
  if (!any) throw std::runtime_error(file.string() + " lists none of these students");
}

}  // namespace warplab
