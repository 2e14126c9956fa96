#include "classroom/gradebook/filling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "classroom/gradebook/matching.hpp"
#include "reports/html.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Member = Roster::Member;

// Ours may be replaced by a later export. The instructor's own stay.
constexpr std::string_view kCommentStart = "Warplab: ";

double scale_factor(const Sheet& sheet, const Roster& roster, const FillOptions& options) {
  const std::optional<double> maximum = Sheet::number(roster.maximum);
  const std::string column = sheet.header()[roster.grade_column];
  if (!maximum && options.scale) {
    sheet.refuse(sheet.header(), column + " states no maximum to scale to");
  }
  if (!maximum || *maximum == options.max_points) return 1;
  if (!options.scale) {
    sheet.refuse(sheet.header(),
                 fmt::format("{} is out of {:g}, and these grades are out of {:g}. Choose one lab "
                             "with --lab, or convert them with --scale.",
                             column, *maximum, options.max_points));
  }
  return *maximum / options.max_points;
}

// With the decimal mark that the sheet's own maximum has.
std::string grade_text(double points, const std::string& maximum) {
  std::string text = fmt::format("{}", std::round(points * 100) / 100);
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  const std::size_t mark = maximum.find_last_of(".,");
  if (mark != std::string::npos) std::replace(text.begin(), text.end(), '.', maximum[mark]);
  return text;
}

// Moodle shows it as HTML.
void add_comment(Sheet& sheet, const Roster& roster, const Member& member,
                 const std::string& text) {
  if (!roster.comment_column || text.empty()) return;
  const std::string present = (*member.row)[*roster.comment_column];
  if (!present.empty() && !present.starts_with(kCommentStart)) return;
  sheet.set(*member.row, *roster.comment_column, std::string(kCommentStart) + escape_html(text));
}

}  // namespace

FilledGradebook fill_gradebook(const GradebookFormat& format, const fs::path& file,
                               const std::vector<Grade>& grades, const FillOptions& options) {
  Sheet sheet(file, format.is_header, format.expected_header);
  const Roster roster = format.read_roster(sheet, options.column);
  const double factor = scale_factor(sheet, roster, options);
  FilledGradebook result{.column = sheet.header()[roster.grade_column]};
  const auto leave_out = [&](const Grade& grade, const std::string& reason) {
    result.not_entered.push_back(grade.student.name + ": " + reason);
  };

  MemberIndex index(roster, format.lms);
  if (!options.groups.empty()) index.add_groups(options.groups);
  // A member's own grade comes first, then their group's, then a teammate's.
  enum Rank : std::uint8_t { kOwn, kGroups, kTeammates };
  std::map<const Member*, std::map<Rank, std::vector<const Grade*>>> claims;
  std::set<const Member*> doubted;
  for (const Grade& grade : grades) {
    const Match match = index.find(grade.student);
    if (!match.problem.empty()) leave_out(grade, match.problem);
    doubted.insert(match.doubted);
    claims[match.own][kOwn].push_back(&grade);
    for (const Member* member : match.group) {
      claims[member][match.own == nullptr ? kGroups : kTeammates].push_back(&grade);
    }
  }
  for (const Member& member : roster.members) {
    std::vector<const Grade*> claimants;
    if (claims.contains(&member)) claimants = claims[&member].begin()->second;
    if (claimants.empty() && !doubted.contains(&member))
      result.no_submission.push_back(member.name);
    const std::string present = (*member.row)[roster.grade_column];
    for (const Grade* grade : claimants) {
      if (claimants.size() > 1) {
        leave_out(*grade, "is one of several submissions that match " + member.name);
      } else if (!grade->points) {
        leave_out(*grade, "has no grade in grades.csv yet");
      } else if (!member.closed.empty()) {
        leave_out(*grade, member.name + " " + member.closed);
      } else {
        const std::string text = grade_text(*grade->points * factor, roster.maximum);
        if (!present.empty() && Sheet::number(present) != Sheet::number(text)) {
          result.replaced.push_back(fmt::format("{}: {} is now {}", member.name, present, text));
        }
        sheet.set(*member.row, roster.grade_column, text);
        add_comment(sheet, roster, member, grade->comment);
        result.entered.emplace(grade - grades.data(), Identity{.name = member.name,
                                                               .lms = format.lms,
                                                               .id = member.id,
                                                               .team = join(member.groups, " ")});
        ++result.filled;
      }
    }
  }
  result.text = sheet.edited();
  return result;
}

}  // namespace warplab
