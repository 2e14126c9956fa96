#include "classroom/marks/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "classroom/intake/names.hpp"
#include "classroom/marks/lateness.hpp"
#include "classroom/run/class_record.hpp"
#include "harness/json.hpp"
#include "support/text.hpp"

namespace warplab {

WARPLAB_JSON(WrittenRow, student, cells, work)
WARPLAB_JSON(Decision, text, work)
WARPLAB_JSON(Ledger, schema_version, own_columns, decisions, written, latest)

namespace {

std::string cell_of(const Cells& cells, const std::string& heading) {
  const auto cell = cells.find(heading);
  return cell == cells.end() ? "" : cell->second;
}

std::string heading_at(const Sheet& sheet, std::size_t column) {
  const std::string heading = without_formula_guard(sheet.header()[column]);
  return heading.empty() ? fmt::format("column {}", column + 1) : as_recorded(heading);
}

// A spreadsheet may save 007 as 7, a long id as 1.2E+11, and a name in another encoding.
bool is_as_written(const std::string& heading, const std::string& text,
                   const std::string& written) {
  if (text == written || csv_row({text}) == csv_row({std::string(trim(written))})) return true;
  if (heading == "id" && text.find("E+") != std::string::npos) return true;
  const bool garbled = as_recorded(text) != text || text.find('?') != std::string::npos;
  const auto beyond_ascii = [](unsigned char byte) { return byte >= 0x80; };
  if (garbled && std::ranges::any_of(written, beyond_ascii) && heading != "reason") return true;
  const auto value = heading == "late_penalty" ? parse_percent : Sheet::number;
  return value(text) && value(text) == value(written);
}

// What should stand there instead; empty for a cell that is fine.
std::string expected_instead(const std::string& heading, const std::string& text, bool is_lab) {
  if (as_recorded(text) != text) return "UTF-8 text. Save the file as CSV UTF-8";
  if (text.empty() || lowercase(text) == "auto") return {};
  if (is_lab || heading == "total" || maximum_in(heading)) {
    return Sheet::number(text) ? "" : "a number";
  }
  if (heading == "late_penalty" && !parse_percent(text)) return "a share from 0% to 100%";
  if (heading == "submitted" && !parse_moment(text)) return "a time like 2027-01-31T23:59";
  if (heading == "extension" && !parse_moment(text) && !parse_period(text)) {
    return "a time like 2027-01-31T23:59, or a period like 2 days";
  }
  if (heading == "late" && lowercase(text) != "late" && lowercase(text) != "no" &&
      !parse_period(text)) {
    return "a number of days, late, or no";
  }
  return {};
}

// A date is kept in the form that the next save from a spreadsheet leaves alone.
std::string as_kept(const std::string& heading, const std::string& text) {
  const std::optional<Moment> moment = parse_moment(text);
  if (moment && (heading == "submitted" || heading == "extension")) return moment_text(*moment);
  return heading == "lms" ? lowercase(text) : text;
}

class SheetReader {
 public:
  SheetReader(const Sheet& sheet, Ledger& ledger) : sheet_(sheet), ledger_(ledger) {
    for (const auto& [tag, row] : ledger.written) {
      for (const auto& [lab, work] : row.work) labs_.insert(lab);
    }
  }

  std::map<std::string, const SheetRow*> read() {
    std::vector<Cells> rows;
    for (const SheetRow& row : sheet_.rows()) rows.push_back(cells_of(sheet_, row));
    const std::vector<const WrittenRow*> origins = find_origins(rows);
    take_own_columns(rows, origins);
    std::map<std::string, const SheetRow*> present;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const SheetRow& row = sheet_.rows()[i];
      const Identity typed{cell_of(rows[i], "student"), lowercase(cell_of(rows[i], "lms")),
                           cell_of(rows[i], "id")};
      if (origins[i] == nullptr && typed.name.empty()) continue;  // a sum or a remark at the foot
      const WrittenRow origin = origins[i] != nullptr ? *origins[i] : WrittenRow{typed.key()};
      if (const auto [first, added] = present.emplace(origin.student, &row); !added) {
        sheet_.refuse(row, fmt::format("{} is also on line {}. Keep one of the rows.", typed.name,
                                       first->second->line));
      }
      take_row(row, rows[i], origin);
    }
    // A row that the instructor added goes when they delete it. A graded student's comes back.
    for (const std::string& tag : ledger_.latest) {
      const WrittenRow& row = ledger_.written.at(tag);
      if (row.work.empty() && !present.contains(row.student)) ledger_.decisions.erase(row.student);
    }
    return present;
  }

 private:
  // The name counts before the tag, since a row may have been copied or sorted apart from its tag.
  std::vector<const WrittenRow*> find_origins(const std::vector<Cells>& rows) const {
    const auto lms_id = [](const Cells& cells) {
      return cell_of(cells, "id").empty() ? "" : cell_of(cells, "lms") + cell_of(cells, "id");
    };
    std::map<std::string, const WrittenRow*> by_name;
    std::map<std::string, const WrittenRow*> by_id;
    for (const std::string& tag : ledger_.latest) {
      const WrittenRow& row = ledger_.written.at(tag);
      by_name[composed(cell_of(row.cells, "student"))] = by_id[lms_id(row.cells)] = &row;
    }
    by_id.erase("");
    std::vector<const WrittenRow*> origins(rows.size());
    std::set<std::string> taken;
    for (const bool by_its_name : {true, false}) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (origins[i] != nullptr) continue;
        const std::string name = cell_of(rows[i], "student");
        const auto tag = ledger_.written.find(cell_of(rows[i], "row"));
        const WrittenRow* tagged = tag == ledger_.written.end() ? nullptr : &tag->second;
        if (by_its_name) {
          const bool same = tagged != nullptr && cell_of(tagged->cells, "student") == name;
          origins[i] = same ? tagged : by_name[composed(name)];
        } else {
          const WrittenRow* renamed = tagged != nullptr ? tagged : by_id[lms_id(rows[i])];
          if (renamed != nullptr && !taken.contains(renamed->student)) origins[i] = renamed;
        }
        if (origins[i] != nullptr) taken.insert(origins[i]->student);
      }
    }
    return origins;
  }

  void take_own_columns(const std::vector<Cells>& rows,
                        const std::vector<const WrittenRow*>& origins) {
    std::vector<std::string> own;
    std::set<std::string> headings;
    std::size_t width = sheet_.header().cells.size();
    for (const SheetRow& row : sheet_.rows()) width = std::max(width, row.cells.size());
    for (std::size_t column = 0; column < width; ++column) {
      const std::string heading = heading_at(sheet_, column);
      const std::string key = column_key(heading);
      if (!headings.insert(key).second) sheet_.refuse(sheet_.header(), heading + " stands twice");
      const auto is_filled = [&](const Cells& cells) { return !cell_of(cells, key).empty(); };
      if (key != "student" && key != "total" && !labs_.contains(key) &&
          std::ranges::count(last_headings(), key) == 0 &&
          (!sheet_.header()[column].empty() || std::ranges::any_of(rows, is_filled))) {
        own.push_back(heading);
      }
    }
    // A column that this copy of the file never had was not deleted from it.
    for (const std::string& heading : ledger_.own_columns) {
      const auto had_it = [&](const WrittenRow* origin) {
        return origin != nullptr && origin->cells.contains(column_key(heading));
      };
      if (!headings.contains(column_key(heading)) && std::ranges::none_of(origins, had_it)) {
        own.push_back(heading);
      }
    }
    ledger_.own_columns = own;
  }

  void take_row(const SheetRow& row, const Cells& cells, const WrittenRow& origin) {
    for (const auto& [heading, text] : cells) {
      if (heading == "row" || heading == "speed" || heading == "max_points" ||
          is_as_written(heading, text, cell_of(origin.cells, heading))) {
        continue;
      }
      const std::string expected = expected_instead(heading, text, labs_.contains(heading));
      if (!expected.empty()) {
        sheet_.refuse(row, fmt::format("{} is \"{}\", and should be {}.", heading, text, expected));
      }
      Decisions& decisions = ledger_.decisions[origin.student];
      decisions[heading] = {as_kept(heading, text), origin.work};
      const bool needs_text = heading == "total" || heading == "student";
      if (lowercase(text) == "auto" || (text.empty() && needs_text)) decisions.erase(heading);
      if (heading == "review" && text.empty()) {  // the instructor has seen the new work
        for (auto& [column, decision] : decisions) decision.work = origin.work;
      }
    }
  }

  const Sheet& sheet_;
  Ledger& ledger_;
  std::set<std::string> labs_;
};

}  // namespace

std::string Ledger::remember(const WrittenRow& row) {
  std::string tag = "r" + short_hash(json_text(row)).substr(0, 12);
  written[tag] = row;
  latest.push_back(tag);
  return tag;
}

Ledger load_ledger(const fs::path& file) {
  try {
    return nlohmann::json::parse(read_file(file));
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(file.string() + " is damaged: " + error.what());
  }
}

void save_ledger(const fs::path& file, const Ledger& ledger) {
  write_file(file, json_text(ledger, 1) + "\n");
}

std::string column_key(std::string_view heading) {
  std::string key = lowercase(heading);
  std::ranges::replace(key, ' ', '_');
  return key;
}

const std::vector<std::string>& last_headings() {
  static const std::vector<std::string> headings{
      "max_points", "speed",  "lms",       "id",        "late",         "review",
      "notes",      "reason", "submitted", "extension", "late_penalty", "row"};
  return headings;
}

std::optional<double> maximum_in(const std::string& heading) {
  const bool bracketed = heading.ends_with(')');
  const std::size_t start = heading.rfind(bracketed ? '(' : '/');
  if (start == std::string::npos) return std::nullopt;
  std::string number = heading.substr(start + 1, heading.size() - start - (bracketed ? 2 : 1));
  std::erase_if(number, [](char letter) { return letter == ' ' || letter == '_'; });
  return Sheet::number(number);
}

Sheet open_grades(const fs::path& file) {
  return {file,
          [](const SheetRow& row, const SheetRow&) { return row.find("student").has_value(); },
          "with a student column"};
}

Cells cells_of(const Sheet& sheet, const SheetRow& row) {
  Cells cells;
  for (std::size_t at = 0; at < std::max(row.cells.size(), sheet.header().cells.size()); ++at) {
    cells[column_key(heading_at(sheet, at))] = without_formula_guard(row[at]);
  }
  return cells;
}

std::map<std::string, const SheetRow*> take_decisions(const Sheet& sheet, Ledger& ledger) {
  return SheetReader(sheet, ledger).read();
}

}  // namespace warplab
