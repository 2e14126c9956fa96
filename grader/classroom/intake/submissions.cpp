#include "classroom/intake/submissions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "classroom/intake/archive.hpp"
#include "classroom/intake/submitters.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// "a" and "b/c" for "a/b/c".
std::pair<std::string, std::string> split_first_step(const std::string& name) {
  const std::size_t slash = name.find('/');
  return {name.substr(0, slash), slash == std::string::npos ? "" : name.substr(slash + 1)};
}

// Whether these are one person's files rather than a class's.
bool is_one_persons_work(const std::vector<HandedIn>& items, const Course& course) {
  bool at_top = false;
  bool below = false;
  for (const HandedIn& item : items) {
    if (!is_task_file(course, item.name)) continue;
    const std::string folder = fs::path(item.name).parent_path();
    for (const Lab& lab : course.labs) {
      if (folder == lab.name || folder == "labs" || folder == "labs/" + lab.name) return true;
    }
    (folder.empty() ? at_top : below) = true;
  }
  const auto from_lms = [](const HandedIn& item) {
    return parse_lms_name(split_first_step(item.name).first).has_value();
  };
  return at_top && !below && std::none_of(items.begin(), items.end(), from_lms);
}

// The folder or archive that holds all else, bar loose files; empty when there is none.
std::string sole_folder(const std::vector<HandedIn>& items) {
  std::set<std::string> owners;
  for (const HandedIn& item : items) {
    const auto [first, rest] = split_first_step(item.name);
    if (item.folder || !rest.empty() || parse_lms_name(first)) owners.insert(first);
  }
  return owners.size() == 1 ? *owners.begin() : "";
}

// A download's own folder may be named like a student's file: "cs_101_2026_lab5".
bool belongs_to_lms_student(const std::string& folder) {
  const std::optional<LmsName> parsed = parse_lms_name(folder);
  return parsed && (parsed->owner.lms == "moodle" || fs::path(folder).has_extension());
}

std::string stray_sentence(const HandedIn& item) {
  return (item.name.empty() ? "The download" : item.name) + " " +
         (item.problem.empty() ? "belongs to no student" : item.problem);
}

std::vector<HandedIn> enter_folder(const std::string& folder, std::vector<HandedIn> items,
                                   std::vector<std::string>& strays) {
  std::vector<HandedIn> inside;
  for (HandedIn& item : items) {
    const auto [first, rest] = split_first_step(item.name);
    if (first == folder && !rest.empty()) {
      item.name = rest;
      inside.push_back(std::move(item));
    } else if (first != folder || !item.problem.empty()) {
      if (item.folder) throw std::runtime_error(stray_sentence(item));
      strays.push_back(stray_sentence(item));
    }
  }
  return inside;
}

// Git-based classes name the clones ASSIGNMENT-submissions/ASSIGNMENT-USER.
std::string without_assignment(const std::string& name, std::string_view class_folder) {
  constexpr std::string_view kEnding = "submissions";
  if (!class_folder.ends_with("-submissions")) return name;
  class_folder.remove_suffix(kEnding.size());
  const bool prefixed = name.starts_with(class_folder) && name.size() > class_folder.size();
  return prefixed ? name.substr(class_folder.size()) : name;
}

std::vector<Submission> group_by_owner(std::vector<HandedIn> items, const std::string& class_folder,
                                       std::vector<std::string>& strays) {
  std::vector<std::string> outermost;
  outermost.reserve(items.size());
  for (const HandedIn& item : items) outermost.push_back(split_first_step(item.name).first);
  outermost.erase(std::unique(outermost.begin(), outermost.end()), outermost.end());
  const std::uint64_t usual_upload = usual_upload_of(outermost);

  std::map<std::pair<std::string, std::string>, Submission> by_owner;
  for (HandedIn& item : items) {
    const auto [first, rest] = split_first_step(item.name);
    const bool container = item.folder || !rest.empty();
    Identity owner;
    // A plain folder called ana_2026_05_lab is no Canvas upload.
    if (const std::optional<LmsName> parsed = parse_lms_name(first, usual_upload);
        parsed && (!container || belongs_to_lms_student(first))) {
      owner = parsed->owner;
      item.upload = parsed->upload;
      item.name = parsed->file + (parsed->file.empty() || rest.empty() ? "" : "/") + rest;
      if (item.name.empty()) item.name = first;
    } else if (container || (!first.empty() && !item.problem.empty())) {
      owner.name = without_assignment(archive_stem(first).value_or(first), class_folder);
    } else {
      strays.push_back(stray_sentence(item));
      continue;
    }
    Submission& submission = by_owner[{owner.name, owner.id}];
    owner.late = owner.late || submission.owner.late;
    if (owner.feedback_name.empty()) owner.feedback_name = submission.owner.feedback_name;
    submission.owner = owner;
    submission.items.push_back(std::move(item));
  }

  std::vector<Submission> students;
  students.reserve(by_owner.size());
  for (auto& [key, submission] : by_owner) students.push_back(std::move(submission));
  return students;
}

// Each who handed in a submission gets it as their own.
std::vector<Submission> share_among_submitters(const std::vector<Submission>& folders,
                                               const Submitters& submitters) {
  std::map<std::string, Submission> by_key;
  for (const Submission& folder : folders) {
    const auto listed = submitters.find(folder.owner.name);
    for (const Identity& owner :
         listed == submitters.end() ? std::vector{folder.owner} : listed->second) {
      Submission& submission = by_key[owner.name + "\n" + owner.key()];
      submission.owner = owner;
      submission.items.insert(submission.items.end(), folder.items.begin(), folder.items.end());
    }
  }
  std::vector<Submission> students;
  students.reserve(by_key.size());
  for (auto& [key, submission] : by_key) students.push_back(std::move(submission));
  return students;
}

std::optional<Submitters> take_gradescope_list(std::vector<HandedIn>& items) {
  const auto list = std::ranges::find(items, kGradescopeList, &HandedIn::name);
  if (list == items.end()) return std::nullopt;
  Submitters submitters = read_submitters(list->stored);
  items.erase(list);
  return submitters;
}

}  // namespace

bool is_task_file(const Course& course, const fs::path& name) {
  const std::string plain = lowercase(split_copy_number(name.filename().string()).plain);
  for (const Lab& lab : course.labs) {
    for (const Task& task : lab.tasks) {
      if (plain == task.file_name()) return true;
    }
  }
  return false;
}

Submissions sort_by_student(std::vector<HandedIn> inventory, const Course& course,
                            const std::string& download_name) {
  Submissions sorted;
  std::string folder = archive_stem(download_name).value_or(download_name);
  std::string lone_student = folder;
  bool named = false;
  while (!is_one_persons_work(inventory, course)) {
    if (const std::optional<Submitters> submitters = take_gradescope_list(inventory)) {
      sorted.students = share_among_submitters(
          group_by_owner(std::move(inventory), folder, sorted.strays), *submitters);
      return sorted;
    }
    const std::string wrapper = sole_folder(inventory);
    if (wrapper.empty() || belongs_to_lms_student(wrapper)) {
      Submissions grouped = sorted;
      grouped.students = group_by_owner(inventory, folder, grouped.strays);
      if (!grouped.students.empty() || !named) return grouped;
      break;
    }
    inventory = enter_folder(wrapper, std::move(inventory), sorted.strays);
    const std::string inner = archive_stem(wrapper).value_or(wrapper);
    // In a class of one, the student is the outermost folder that is not the download's own.
    if (!named && inner != folder && lowercase(inner).find("submissions") == std::string::npos) {
      lone_student = without_assignment(inner, folder);
      named = true;
    }
    folder = inner;
  }
  sorted.students.push_back({{lone_student}, std::move(inventory)});
  return sorted;
}

}  // namespace warplab
