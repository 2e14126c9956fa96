#include "classroom/run/results_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Nothing for a file that is missing or damaged: the task is then graded again.
std::optional<TaskResult> stored_result(const fs::path& file) {
  try {
    return report_from_json(read_file(file)).tasks.at(0);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string hash_sources(const std::vector<InputFile>& sources) {
  std::string all;
  for (const InputFile& source : sources) {
    all += fmt::format("{}\n{}\n{}", source.name, source.contents.size(), source.contents);
  }
  return sha256(all).substr(0, 32);
}

std::string plain_file_name(std::string_view text) {
  std::string name = shortened(text, 120);
  for (char& letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool inner_mark = &letter != name.data() && (letter == '-' || letter == '.');
    if (byte < 0x80 && std::isalnum(byte) == 0 && !inner_mark) letter = '_';
  }
  return name.empty() ? "_" : name;
}

void write_if_changed(const fs::path& path, std::string_view contents) {
  if (!fs::is_regular_file(path) || read_file(path) != contents) write_file(path, contents);
}

Descriptor ResultsFolder::lock() const {
  fs::create_directories(store());
  Descriptor file(::open((store() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666),
                  "cannot write in " + root_.string());
  // Some cluster file systems have no locks; writes are atomic without one.
  if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw std::runtime_error("another warplab grade is writing to " + root_.string());
  }
  return file;
}

ClassRecord ResultsFolder::record() const {
  if (!has_record()) {
    throw std::runtime_error(root_.string() + " is not a folder that warplab grade --out wrote");
  }
  const std::string text = read_file(root_ / "class.json");
  ClassRecord record;
  try {
    record = record_from_json(text);
  } catch (const std::exception& error) {
    throw std::runtime_error((root_ / "class.json").string() + " is damaged: " + error.what());
  }
  Conditions& conditions = record.conditions;
  if (conditions.backend == "gpu" && conditions.card.empty() && fs::exists(store() / "card")) {
    conditions.card = read_file(store() / "card");
  }
  return record;
}

void ResultsFolder::save(const ClassRecord& record) const {
  write_file(root_ / "class.json", record_to_json(record));
}

std::string ResultsFolder::claim_card(const std::string& card) const {
  const TemporaryFolder draft(store());
  write_file(draft.path() / "card", card);
  std::error_code claimed_already;
  fs::create_hard_link(draft.path() / "card", store() / "card", claimed_already);
  return read_file(store() / "card");
}

std::string ResultsFolder::keep_sources(const std::vector<InputFile>& sources) const {
  const DistinctAnswer distinct{.sources = hash_sources(sources)};
  for (const InputFile& source : sources)
    write_if_changed(work(distinct) / source.name, source.contents);
  return distinct.sources;
}

fs::path ResultsFolder::result_file(const DistinctAnswer& distinct,
                                    const Conditions& conditions) const {
  return store() / distinct.sources /
         (plain_file_name(distinct.task->rules + conditions.card) + ".json");
}

void ResultsFolder::keep_result(const DistinctAnswer& distinct, const Conditions& conditions,
                                const TaskResult& result) const {
  write_file(
      result.status == Status::kUngraded ? fault_file(distinct) : result_file(distinct, conditions),
      report_to_json({.tasks = {result}}));
}

bool ResultsFolder::is_finished(const DistinctAnswer& distinct,
                                const Conditions& conditions) const {
  return stored_result(result_file(distinct, conditions)).has_value();
}

Report ResultsFolder::report_of(const Student& student, const ClassRecord& record) const {
  const Conditions& conditions = record.conditions;
  Report report{.course_version = conditions.course_version,
                .toolkit = conditions.toolkit,
                .backend = conditions.backend,
                .card = conditions.card,
                .seed = conditions.seed};
  for (std::size_t i = 0; i < record.tasks.size(); ++i) {
    const GradedTask& task = record.tasks[i];
    const Answer& answer = student.answers.at(i);
    const DistinctAnswer distinct{&task, answer.sources};
    TaskResult& result = report.tasks.emplace_back(TaskResult{
        .lab = task.lab, .task = task.name, .title = task.title, .max_points = task.max_points});
    if (answer.sources.empty() && answer.held.empty()) {
      result.explanation = task.name + ".cu was not handed in.";
      continue;
    }
    std::optional<TaskResult> stored = stored_result(result_file(distinct, conditions));
    if (!stored) stored = stored_result(fault_file(distinct));
    if (stored) {
      result = *stored;
    } else {
      result.status = Status::kUngraded;
      result.explanation = "the run ended before this task";
    }
    Hold{answer.held, answer.hold_kind}.apply_to(result);
  }
  return report;
}

}  // namespace warplab
