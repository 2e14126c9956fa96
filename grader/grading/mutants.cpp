#include "grading/mutants.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <stdexcept>

#include "grading/source_edits.hpp"
#include "grading/sources.hpp"
#include "harness/random.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

toml::table harmless_edits(const fs::path& file, const std::string& task) {
  if (!fs::exists(file)) return {};
  try {
    const toml::table all = toml::parse(from_utf16(read_file(file)), file.string());
    return all[task].is_table() ? *all[task].as_table() : toml::table();
  } catch (const toml::parse_error& error) {
    throw std::runtime_error(
        fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  }
}

}  // namespace

std::vector<Mutant> mutants_of(const Selection& selection) {
  const fs::path solutions = selection.lab->solutions();
  const InputFile solution = task_sources(selection, solutions).at(0);
  const fs::path list = solutions / selection.lab->name / kHarmlessEditsFile;
  toml::table harmless = harmless_edits(list, selection.task->name);
  std::vector<Mutant> mutants;
  for (const SourceEdit& edit : mechanical_edits(solution.contents)) {
    mutants.push_back({selection, fmt::format("solutions/{}:{}", solution.name, edit.line),
                       edit.description, edit.source,
                       harmless[edit.description].value_or(std::string())});
    harmless.erase(edit.description);
  }
  if (!harmless.empty()) {
    throw std::runtime_error(fmt::format("{}: {} has no edit \"{}\"", list.string(), solution.name,
                                         harmless.begin()->first.str()));
  }
  return mutants;
}

void keep_a_sample(std::vector<Mutant>& mutants, std::size_t count, std::uint64_t seed) {
  for (Random random(seed); mutants.size() > count;) {
    mutants.erase(mutants.begin() + random.between(0, mutants.size() - 1));
  }
}

TaskResult grade_mutant(const Grader& grader, const Mutant& mutant) {
  std::vector<InputFile> sources =
      task_sources(mutant.selection, mutant.selection.lab->solutions());
  sources.front().contents = mutant.source;
  return grader.grade(mutant.selection, sources);
}

}  // namespace warplab
