#include "classroom/gradebook/filling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/text.hpp"

namespace warplab {
namespace {

using Member = Roster::Member;

// In lower case. Any byte of a non-ASCII letter counts as a letter.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const unsigned char byte : lowercase(name)) {
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      words.back() += static_cast<char>(byte);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

// "Lee, Ana" and "ana_lee" share one, as do "Lee, Ana" and "leeana".
std::vector<std::string> name_keys(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  const std::string squashed = join(words, "");
  std::sort(words.begin(), words.end());
  return {squashed, join(words, " ")};
}

class MemberIndex {
 public:
  MemberIndex(const Roster& roster, std::string lms) : lms_(std::move(lms)) {
    for (const Member& member : roster.members) {
      by_id_.emplace(member.id, &member);
      for (const std::string& login : member.logins) {
        by_login_.emplace(lowercase(login), &member);
        by_login_.emplace(lowercase(login.substr(0, login.find('@'))), &member);
      }
      for (const std::string& key : name_keys(member.name)) by_name_.emplace(key, &member);
    }
  }

  // The LMS's own number settles it. Failing that a login does, and only then a name.
  std::set<const Member*> find(const Identity& student) const {
    if (student.lms == lms_) return look_up(by_id_, {student.id});
    std::set<const Member*> found = look_up(by_login_, {lowercase(student.name)});
    if (found.empty()) found = look_up(by_id_, {student.name});
    return found.empty() ? look_up(by_name_, name_keys(student.name)) : found;
  }

 private:
  using Index = std::multimap<std::string, const Member*>;

  static std::set<const Member*> look_up(const Index& index, const std::vector<std::string>& keys) {
    std::set<const Member*> found;
    for (const std::string& key : keys) {
      for (auto [at, end] = index.equal_range(key); at != end && !key.empty(); ++at) {
        found.insert(at->second);
      }
    }
    return found;
  }

  std::string lms_;
  Index by_id_;
  Index by_login_;
  Index by_name_;
};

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

  const MemberIndex index(roster, format.lms);
  std::map<const Member*, std::vector<const Grade*>> claims;
  for (const Grade& grade : grades) {
    const std::set<const Member*> members = index.find(grade.student);
    if (members.size() == 1) {
      claims[*members.begin()].push_back(&grade);
    } else {
      leave_out(grade, members.empty() ? "matches no row" : "matches several rows");
    }
  }
  for (const Member& member : roster.members) {
    const std::vector<const Grade*>& claimants = claims[&member];
    if (claimants.empty()) result.no_submission.push_back(member.name);
    const std::string present = (*member.row)[roster.grade_column];
    for (const Grade* grade : claimants) {
      if (claimants.size() > 1) {
        leave_out(*grade, "is one of several submissions that match " + member.name);
      } else if (!grade->points) {
        leave_out(*grade, "has no grade in grades.csv yet");
      } else if (lowercase(present) == "ex") {
        leave_out(*grade, "is excused");
      } else {
        const std::string text = grade_text(*grade->points * factor, roster.maximum);
        if (!present.empty() && Sheet::number(present) != Sheet::number(text)) {
          result.replaced.push_back(fmt::format("{}: {} is now {}", member.name, present, text));
        }
        sheet.set(*member.row, roster.grade_column, text);
        ++result.filled;
      }
    }
  }
  result.text = sheet.edited();
  return result;
}

}  // namespace warplab
