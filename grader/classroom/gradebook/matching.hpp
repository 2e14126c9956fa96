// Whose row a submission's grade belongs in.
#pragma once

#include <set>

#include "classroom/gradebook/formats.hpp"
#include "classroom/intake/naming.hpp"

namespace warplab {

struct Match {
  const Roster::Member* own = nullptr;
  std::set<const Roster::Member*> group;    // all who share the grade, unless they have their own
  const Roster::Member* doubted = nullptr;  // whose id it has, under another name
  std::string problem;                      // why not everyone gets the grade
};

class MemberIndex {
 public:
  MemberIndex(const Roster& roster, std::string lms);

  // From a list with a row for each member, such as Canvas's export of a group set.
  void add_groups(const fs::path& file);

  Match find(const Identity& student) const;

 private:
  using Members = std::set<const Roster::Member*>;
  using Index = std::multimap<std::string, const Roster::Member*>;

  static Members look_up(const Index& index, const std::vector<std::string>& keys);
  Match find_person(const Identity& student) const;

  std::string lms_;
  Index by_id_;
  Index by_login_;
  Index by_name_;
  Index by_group_;
  std::map<const Roster::Member*, std::string> listed_groups_;
};

}  // namespace warplab
