// Choosing among several files that could each be the answer to one task.
#pragma once

#include "classroom/intake/inventory.hpp"
#include "classroom/intake/naming.hpp"
#include "course/course.hpp"

namespace warplab {

using Candidates = std::vector<const HandedIn*>;

NumberedName numbered_leaf(const HandedIn& item);
std::string names_of(const Candidates& items);

// Without what editors add: a byte order mark, carriage returns and blank ends.
std::string essence_of(const std::string& path);

// Whether the file is still the task's skeleton, or an earlier one.
bool is_untouched(const HandedIn& item, const Selection& selection);

// Later uploads, and higher numbers on copies of one path, are later. Nothing else is comparable.
bool is_later(const HandedIn& item, const HandedIn& other);

// Null when no candidate is clearly the one. `rivals` is left with the other, different attempts.
const HandedIn* choose(Candidates& rivals, const Selection& selection);

}  // namespace warplab
