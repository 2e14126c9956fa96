#include "classroom/run/source_layout.hpp"

#include <set>

#include "grading/sources.hpp"

namespace warplab {
namespace {

void append_sources(const std::vector<InputFile>& sources, std::string& text) {
  for (const InputFile& source : sources) {
    const std::size_t mark = source.contents.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    text += "// " + source.name + "\n" + as_recorded(source.contents.substr(mark)) + "\n";
  }
}

}  // namespace

std::vector<ZipEntry> source_layout(const Course& course, const ClassRecord& record,
                                    const ResultsFolder& folder) {
  std::vector<ZipEntry> files{{"base/skeletons.cpp"}};
  std::vector<Selection> selections;
  for (const GradedTask& task : record.tasks) {
    const Selection& selection = selections.emplace_back(course.select(task.name + ".cu").front());
    append_sources(task_sources(selection, selection.lab->skeletons()), files[0].contents);
  }
  std::set<std::string> teams;
  for (const Student& student : record.students) {
    const std::string& team = student.identity.team;
    if (!team.empty() && !teams.insert(team).second) continue;
    ZipEntry file{"submissions/" + student.file_stem + ".cpp"};
    for (std::size_t i = 0; i < selections.size(); ++i) {
      const DistinctAnswer distinct{.sources = student.answers.at(i).sources};
      if (distinct.sources.empty()) continue;
      append_sources(task_sources(selections[i], folder.work(distinct)), file.contents);
    }
    if (!file.contents.empty()) files.push_back(file);
  }
  return files;
}

}  // namespace warplab
