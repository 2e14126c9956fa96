#include "classroom/gradebook/matching.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "classroom/intake/names.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Member = Roster::Member;

// "Lee, Ana" and "ana_lee" share one, as do "Lee, Ana" and "leeana".
std::vector<std::string> name_keys(std::string_view name) {
  std::vector<std::string> words = name_words(name);
  std::ranges::sort(words);
  return {squashed(name), join(words, " ")};
}

// "Team 1-2" is not "Team 12".
std::string group_key(std::string_view name) { return join(name_words(name), " "); }

bool is_called(const Member& member, const std::string& name) {
  const auto agrees = [&](const std::string& login) { return squashed(login) == squashed(name); };
  return names_agree(name, member.name) || std::ranges::any_of(member.logins, agrees);
}

std::optional<std::size_t> first_column_of(const SheetRow& row,
                                           std::initializer_list<const char*> headings) {
  for (const char* heading : headings) {
    if (const std::optional<std::size_t> column = row.find(heading)) return column;
  }
  return std::nullopt;
}

std::optional<std::size_t> group_column(const SheetRow& row) {
  return first_column_of(row, {"group_name", "group name", "group", "team"});
}

std::optional<std::size_t> member_column(const SheetRow& row) {
  return first_column_of(row, {"login_id", "login", "email", "user_id", "id", "name", "student"});
}

}  // namespace

MemberIndex::MemberIndex(const Roster& roster, std::string lms) : lms_(std::move(lms)) {
  for (const Member& member : roster.members) {
    by_id_.emplace(member.id, &member);
    for (const std::string& login : member.logins) {
      by_login_.emplace(lowercase(composed(login)), &member);
      by_login_.emplace(lowercase(composed(login.substr(0, login.find('@')))), &member);
    }
    for (const std::string& key : name_keys(member.name)) by_name_.emplace(key, &member);
    for (const std::string& group : member.groups) by_group_.emplace(group_key(group), &member);
  }
}

void MemberIndex::add_groups(const fs::path& file) {
  const Sheet sheet(
      file,
      [](const SheetRow& row, const SheetRow&) {
        return group_column(row) && (member_column(row) || row.find("canvas_user_id"));
      },
      "with a group_name column, and one of canvas_user_id, login_id, email and name");
  const std::size_t none = sheet.header().cells.size();
  for (const SheetRow& row : sheet.rows()) {
    const std::string group = row[group_column(sheet.header()).value_or(none)];
    if (group.empty()) continue;
    Identity person{row[member_column(sheet.header()).value_or(none)]};
    const std::string id = row[sheet.header().find("canvas_user_id").value_or(none)];
    const Members listed = look_up(by_id_, {lms_ == "canvas" ? id : ""});
    const Match match = listed.size() == 1 ? Match{*listed.begin()} : find_person(person);
    if (match.own == nullptr) {
      sheet.refuse(row, fmt::format("{} {} of the gradebook",
                                    person.name.empty() ? id : person.name, match.problem));
    }
    if (listed_groups_.emplace(match.own, group).first->second != group) {
      sheet.refuse(row, match.own->name + " is in two groups");
    }
    by_group_.emplace(group_key(group), match.own);
  }
}

MemberIndex::Members MemberIndex::look_up(const Index& index,
                                          const std::vector<std::string>& keys) {
  Members found;
  for (const std::string& key : keys) {
    for (auto [at, end] = index.equal_range(key); at != end && !key.empty(); ++at) {
      found.insert(at->second);
    }
  }
  return found;
}

// An id settles it unless the name says otherwise. Without one a login does, and only then a name.
Match MemberIndex::find_person(const Identity& student) const {
  const std::string name = student.plain_name();
  Members found;
  bool name_must_agree = true;
  if (student.lms == lms_) {
    found = look_up(by_id_, {student.id});
  } else if (student.lms == "gradescope") {
    const std::string email = lowercase(student.email);
    const Members by_email = look_up(by_login_, {email, email.substr(0, email.find('@'))});
    found = look_up(by_login_, {lowercase(student.id)});
    name_must_agree = found != by_email || student.id == student.email;
    found.insert(by_email.begin(), by_email.end());
  } else {
    name_must_agree = false;
    found = look_up(by_login_, {lowercase(composed(name))});
    if (found.empty()) found = look_up(by_id_, {name});
    if (found.empty()) found = look_up(by_name_, name_keys(name));
  }
  if (found.size() != 1)
    return {.problem = found.empty() ? "matches no row" : "matches several rows"};
  const Member* member = *found.begin();
  if (!name_must_agree || is_called(*member, name)) return {member};
  // Canvas runs a person's name together, so "pair_12" is a group, under one member's id.
  if (student.lms == "canvas" && ::fnmatch("*_+([0-9])", name.c_str(), FNM_EXTMATCH) == 0) {
    return {.own = member,
            .problem = "is a group, and only " + member->name + " gets its grade. Give --groups"};
  }
  return {.doubted = member,
          .problem = fmt::format(
              "has the id {}, which belongs to {}. If it is a group, give --groups. If it is that "
              "student, correct the name in grades.csv",
              student.id, member->name)};
}

Match MemberIndex::find(const Identity& student) const {
  // In Moodle a group's folder has the group's own id, which may be any participant's too.
  if (student.lms != "canvas" && student.lms != "gradescope") {
    Members group = look_up(by_group_, {group_key(student.name)});
    if (student.lms.empty()) {
      std::erase_if(group, [&](const Member* member) { return !listed_groups_.contains(member); });
    }
    if (!group.empty()) return {.group = group};
  }
  Match match = find_person(student);
  // In Canvas it has the id of one member.
  const Members by_id = look_up(by_id_, {student.lms == lms_ ? student.id : ""});
  const auto listed = listed_groups_.find(by_id.size() == 1 ? *by_id.begin() : match.own);
  if (listed != listed_groups_.end() &&
      (match.problem.empty() || squashed(listed->second) == squashed(student.plain_name()))) {
    return {match.problem.empty() ? match.own : nullptr,
            look_up(by_group_, {group_key(listed->second)})};
  }
  return match;
}

}  // namespace warplab
