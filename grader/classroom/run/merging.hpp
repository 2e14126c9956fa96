// Who is who, within a download and from one download to the next.
#pragma once

#include "classroom/run/class_record.hpp"

namespace warplab {

// Adds the students of an earlier run who are not in `record`, and keeps an earlier answer where
// `record` has none. Throws when those were graded on other tasks.
void keep_earlier_students(ClassRecord& record, const ClassRecord& earlier);

// A student who was there before keeps their name and their files' name. No two get the same.
void name_students(ClassRecord& record, const ClassRecord& earlier);

// "ana" and "ana-1" may be two repositories of one student: where they differ, neither counts.
void hold_duplicates(ClassRecord& record);

}  // namespace warplab
