#include "classroom/marks/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "classroom/marks/lateness.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr double kRounding = 0.0051;

std::string bases_of(const Standing& standing, const Conditions& conditions) {
  std::set<std::string> bases{speed_basis_text(usual_basis(conditions), conditions)};
  for (const TaskStanding& task : standing.tasks) {
    if (!task.basis.empty()) bases.insert(speed_basis_text(task.basis, conditions));
  }
  return join({bases.begin(), bases.end()}, " and ");
}

class RowMaker {
 public:
  RowMaker(const ClassRecord& record, const Standing* standing, Decisions& decisions)
      : record_(record), decisions_(decisions), marks_{standing} {}

  Marks make(const std::string& key, const std::vector<std::string>& own_columns) && {
    marks_.row.student = key;
    std::vector<std::string> notes;
    if (const Standing* standing = marks_.standing) {
      marks_.identity = standing->student->identity;
      marks_.row.work = work_of(*standing->student, record_);
      marks_.review = standing->review;
      marks_.row.cells["speed"] = bases_of(*standing, record_.conditions);
      notes = standing->student->notes;
      notes.insert(notes.end(), standing->likenesses.begin(), standing->likenesses.end());
    }
    Identity& who = marks_.identity;
    who.name = settle("student", who.name);
    who.lms = settle("lms", who.lms);
    who.id = settle("id", who.id);
    settle("reason", "");
    add_parts(own_columns);
    add_penalty();
    add_total();
    flag_changed_work();
    settle_remarks("review", marks_.review);
    settle_remarks("notes", notes);
    return std::move(marks_);
  }

 private:
  // Fills in the cell with what was typed there, or else with `found`.
  std::string settle(const std::string& heading, const std::string& found) {
    const auto typed = decisions_.find(heading);
    return marks_.row.cells[heading] = typed == decisions_.end() ? found : typed->second.text;
  }

  void settle_remarks(const std::string& heading, std::vector<std::string> remarks) {
    const std::string typed = settle(heading, "");
    std::erase_if(remarks, [&](const std::string& remark) {
      return typed.find(remark) != std::string::npos;
    });
    if (!typed.empty()) remarks.insert(remarks.begin(), typed);
    marks_.row.cells[heading] = as_recorded(join(remarks, "; "));
  }

  void add_part(const std::string& heading, double maximum, std::optional<double> graded) {
    const std::string key = column_key(heading);
    marks_.parts.push_back({heading, maximum, Sheet::number(settle(key, points_text(graded))),
                            graded, decisions_.contains(key)});
  }

  void add_parts(const std::vector<std::string>& own_columns) {
    for (const std::string& lab : lab_names(record_)) {
      add_part(lab, max_points_of(record_, lab),
               marks_.standing != nullptr ? marks_.standing->points(record_, lab) : std::nullopt);
    }
    for (const std::string& heading : own_columns) {
      if (const std::optional<double> maximum = maximum_in(heading)) {
        add_part(heading, *maximum, std::nullopt);
      } else {
        settle(column_key(heading), "");
      }
    }
    marks_.row.cells["max_points"] = points_text(marks_.maximum());
  }

  // As the `late` cell has it: empty, "2 days", or "late" when the time is not known.
  std::string lateness() {
    const Identity& who = marks_.identity;
    const std::optional<Moment> from_download = parse_moment(who.submitted);
    const std::optional<Moment> submitted =
        parse_moment(settle("submitted", from_download ? moment_text(*from_download) : ""));
    const std::string extension = settle("extension", who.extension);
    std::optional<Moment> deadline = parse_moment(record_.deadline);
    const std::optional<std::chrono::minutes> period = parse_period(extension);
    if (deadline && period) *deadline += *period;
    if (const std::optional<Moment> own = parse_moment(extension)) deadline = own;
    if (deadline && submitted) {
      const auto days = std::chrono::ceil<std::chrono::days>(*submitted - *deadline).count();
      return days > 0 ? counted(days, "day") : "";
    }
    if (deadline && !who.late && who.lms != "canvas" && !decisions_.contains("late") &&
        marks_.standing != nullptr) {
      marks_.review.emplace_back("counted as on time, since the time of submission is not known");
    }
    return who.late && extension.empty() ? "late" : "";
  }

  void add_penalty() {
    const std::string late = lowercase(settle("late", lateness()));
    const Penalty policy = parse_penalty(record_.late_penalty).value_or(Penalty{});
    const double days = static_cast<double>(
        std::chrono::ceil<std::chrono::days>(parse_period(late).value_or(std::chrono::minutes(0)))
            .count());
    std::optional<double> percent = 0;
    if (days > 0 || late == "late") {
      percent = std::min(100.0, policy.percent * (policy.per_day ? days : 1));
      if (late == "late" && policy.per_day) percent.reset();
    }
    const std::string cell = settle("late_penalty", percent > 0 ? points_text(percent) + "%" : "");
    marks_.penalty = percent || decisions_.contains("late_penalty")
                         ? std::optional(parse_percent(cell).value_or(0))
                         : std::nullopt;
    if (!marks_.penalty) {
      marks_.review.emplace_back("late, but by how much is not known: type the days under late");
    }
  }

  void add_total() {
    double sum = 0;
    bool whole = marks_.penalty.has_value();
    for (const Mark& part : marks_.parts) {
      sum += part.points.value_or(0);
      whole = whole && part.points;
    }
    sum = marks_.after_penalty(sum);
    marks_.total = Sheet::number(settle("total", whole ? points_text(sum) : ""));
    if (!marks_.total) return;
    if (whole && std::abs(*marks_.total - sum) < kRounding) {
      decisions_.erase("total");
    } else if (whole || (*marks_.total < sum - kRounding && marks_.penalty)) {
      marks_.contradiction =
          fmt::format("the total is {:g}, but its columns add up to {:g}", *marks_.total, sum);
      marks_.review.push_back(marks_.contradiction);
    }
  }

  void flag_changed_work() {
    std::vector<std::string> stale;
    for (auto& [heading, decision] : decisions_) {
      const auto lab = marks_.row.work.find(heading);
      const bool changed =
          lab != marks_.row.work.end()
              ? decision.work[heading] != lab->second
              : (heading == "total" || maximum_in(heading)) && decision.work != marks_.row.work;
      if (changed && marks_.row.cells.contains(heading)) stale.push_back(heading);
    }
    if (stale.empty()) return;
    marks_.review.push_back("the work has changed since you typed " + join(stale, " and "));
  }

  const ClassRecord& record_;
  Decisions& decisions_;
  Marks marks_;
};

}  // namespace

double Marks::maximum() const {
  double sum = 0;
  for (const Mark& part : parts) sum += part.maximum;
  return sum;
}

double Marks::after_penalty(double points) const {
  return std::round(points * (100 - penalty.value_or(0))) / 100;
}

std::string points_text(std::optional<double> points) {
  return points ? fmt::format("{:.10g}", std::round(*points * 100) / 100) : "";
}

Cells work_of(const Student& student, const ClassRecord& record) {
  Cells work;
  for (std::size_t i = 0; i < record.tasks.size(); ++i) {
    std::string& hash = work[column_key(record.tasks[i].lab)];
    hash = short_hash(hash.append(student.answers.at(i).sources));
  }
  return work;
}

std::vector<Marks> marks_of(const ClassRecord& record, const std::vector<Standing>& standings,
                            Ledger& ledger) {
  std::vector<Marks> marks;
  std::set<std::string> graded;
  for (const Standing& standing : standings) {
    const std::string key = standing.student->key();
    graded.insert(key);
    marks.push_back(
        RowMaker(record, &standing, ledger.decisions[key]).make(key, ledger.own_columns));
  }
  for (auto& [key, decisions] : ledger.decisions) {
    const auto name = decisions.find("student");
    if (graded.contains(key) || name == decisions.end() || !name->second.work.empty()) continue;
    marks.push_back(RowMaker(record, nullptr, decisions).make(key, ledger.own_columns));
  }
  std::erase_if(ledger.decisions, [](const auto& student) { return student.second.empty(); });
  return marks;
}

std::string grades_table(const ClassRecord& record, const std::vector<Marks>& marks,
                         Ledger& ledger) {
  std::vector<std::string> headings{"student"};
  for (const auto& more : {lab_names(record), ledger.own_columns, {"total"}, last_headings()}) {
    headings.insert(headings.end(), more.begin(), more.end());
  }
  std::string table = csv_row(headings);
  ledger.latest.clear();
  for (const Marks& student : marks) {
    Cells cells = student.row.cells;
    cells["row"] = ledger.remember(student.row);
    std::vector<std::string> texts;
    texts.reserve(headings.size());
    for (const std::string& heading : headings) texts.push_back(cells[column_key(heading)]);
    table += csv_row(texts);
  }
  return table;
}

}  // namespace warplab
