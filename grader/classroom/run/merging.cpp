#include "classroom/run/merging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "classroom/intake/names.hpp"
#include "classroom/run/results_folder.hpp"
#include "classroom/run/standings.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// For each student of `record`, the same one in `earlier`, or null. Work that came by e-mail has
// only a name to go by.
std::vector<const Student*> earlier_selves(const ClassRecord& record, const ClassRecord& earlier) {
  std::map<std::string, const Student*> by_key;
  std::multimap<std::string, const Student*> by_name;
  std::set<std::string> keys_now;
  for (const Student& student : record.students) keys_now.insert(student.identity.key());
  for (const Student& student : earlier.students) {
    const std::string key = composed(student.identity.key());
    by_key[key] = &student;
    if (!keys_now.contains(key)) by_name.emplace(composed(student.identity.plain_name()), &student);
  }
  std::vector<const Student*> selves;
  for (const Student& student : record.students) {
    const Student*& self = selves.emplace_back(by_key[student.identity.key()]);
    const auto named = by_name.find(student.identity.name);
    if (self != nullptr || by_name.count(student.identity.name) != 1) continue;
    if (student.identity.id.empty() || named->second->identity.id.empty()) {
      self = named->second;
      by_name.erase(named);
    }
  }
  return selves;
}

std::vector<std::string> task_names(const ClassRecord& record) {
  std::vector<std::string> names;
  names.reserve(record.tasks.size());
  for (const GradedTask& task : record.tasks) names.push_back(task.name);
  return names;
}

}  // namespace

void keep_earlier_students(ClassRecord& record, const ClassRecord& earlier) {
  const std::vector<const Student*> selves = earlier_selves(record, earlier);
  const std::set<const Student*> returned(selves.begin(), selves.end());
  const bool same_tasks = task_names(record) == task_names(earlier);
  for (std::size_t at = 0; at < selves.size() && same_tasks; ++at) {
    Student& student = record.students[at];
    for (std::size_t i = 0; selves[at] != nullptr && i < record.tasks.size(); ++i) {
      const Answer& before = selves[at]->answers.at(i);
      Answer& answer = student.answers[i];
      if (!answer.sources.empty() || !answer.held.empty() || before.sources.empty()) continue;
      answer = before;
      student.notes.push_back(record.tasks[i].name + ".cu is from an earlier submission");
    }
  }
  for (const Student& student : earlier.students) {
    if (returned.contains(&student)) continue;
    if (!same_tasks) {
      throw std::runtime_error(fmt::format(
          "the class was graded on {}, and {} is not in these submissions. Leave out --lab to add "
          "to the class, or use --replace or a new --out.",
          join(task_names(earlier), ", "), student.identity.name));
    }
    record.students.push_back(student);
  }
}

void name_students(ClassRecord& record, const ClassRecord& earlier) {
  const std::vector<const Student*> selves = earlier_selves(record, earlier);
  std::map<std::string, int> namesakes;
  std::set<std::string> stems;  // in lower case, for file systems that ignore it
  for (std::size_t at = 0; at < selves.size(); ++at) {
    Student& student = record.students[at];
    if (const Student* self = selves[at]) {
      Identity& who = student.identity;
      const Identity& before = self->identity;
      const bool same_work = std::ranges::equal(student.answers, self->answers, {},
                                                &Answer::sources, &Answer::sources);
      if (who.id.empty()) who = before;
      if (who.submitted.empty() && same_work) who.submitted = before.submitted;
      if (who.extension.empty()) who.extension = before.extension;
      who.late = who.late || (before.late && same_work && who.lms != "canvas");
      who.name = before.name;
      student.first_key = self->key() == who.key() ? "" : self->key();
      student.file_stem = self->file_stem;
      stems.insert(lowercase(student.file_stem));
    }
    ++namesakes[student.identity.plain_name()];
  }
  for (Student& student : record.students) {
    if (!student.file_stem.empty()) continue;
    Identity& who = student.identity;
    if (!who.id.empty() && (namesakes[who.name] > 1 || who.name.empty())) {
      who.name = trim(who.name + " (" + who.id + ")");
    }
    const std::string plain = plain_file_name(who.name);
    student.file_stem = plain;
    for (int copy = 2; !stems.insert(lowercase(student.file_stem)).second; ++copy) {
      student.file_stem = fmt::format("{}_{}", plain, copy);
    }
  }
  std::ranges::stable_sort(record.students, {},
                           [](const Student& student) { return student.identity.name; });
}

void hold_duplicates(ClassRecord& record) {
  std::map<std::string, Student*> by_name;
  for (Student& student : record.students) {
    if (student.identity.id.empty()) by_name[student.identity.name] = &student;
  }
  for (const auto& [name, copy] : by_name) {
    const auto original = by_name.find(fs::path(split_copy_number(name + ".x").plain).stem());
    if (original == by_name.end() || original->second == copy) continue;
    const std::string doubt = original->first + " and " + name + " may be the same student";
    for (std::size_t i = 0; i < record.tasks.size(); ++i) {
      if (copy->answers[i].sources == original->second->answers[i].sources) continue;
      for (Student* student : {copy, original->second}) {
        student->answers[i].held = doubt;
        student->answers[i].hold_kind = Hold::kAlways;
      }
    }
    if (std::ranges::count(copy->review, doubt) == 0) copy->review.push_back(doubt);
  }
}

}  // namespace warplab
