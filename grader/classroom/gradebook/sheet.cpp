#include "classroom/gradebook/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::uintmax_t kMostSheetBytes = 64 << 20;

bool starts_a_formula(std::string_view text) {
  text = trim(text);
  return !text.empty() && std::string_view("=+-@").find(text[0]) != std::string_view::npos;
}

std::string quoted_if_needed(const std::string& text, std::string_view special) {
  if (text.find_first_of(special) == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

// Leaves `at` on the separator or line end after the cell.
SheetRow::Cell read_cell(std::string_view bytes, std::size_t& at, char separator, int& line) {
  SheetRow::Cell cell{.begin = at};
  bool quoted = false;
  bool blank_so_far = true;
  for (; at < bytes.size(); ++at) {
    const char letter = bytes[at];
    if (!quoted && (letter == separator || letter == '\n' || letter == '\r')) break;
    if (letter == '"' && quoted && bytes.substr(at).starts_with("\"\"")) {
      cell.text += bytes[++at];
    } else if (letter == '"' && (quoted || blank_so_far)) {
      quoted = !quoted;
    } else {
      cell.text += letter;
    }
    blank_so_far = blank_so_far && letter == ' ';
    line += letter == '\n' ? 1 : 0;
  }
  cell.end = quoted ? std::string::npos : at;
  cell.text = trim(cell.text);
  return cell;
}

std::vector<SheetRow> read_rows(std::string_view bytes, char separator) {
  std::vector<SheetRow> rows;
  int line = 1;
  for (std::size_t at = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < bytes.size(); ++line) {
    SheetRow row{.line = line};
    for (bool has_more = true; has_more;) {
      row.cells.push_back(read_cell(bytes, at, separator, line));
      has_more = bytes.substr(at).starts_with(separator);
      if (at < bytes.size()) ++at;
    }
    if (bytes[at - 1] == '\r' && bytes.substr(at).starts_with('\n')) ++at;
    const auto filled = [](const SheetRow::Cell& cell) { return !cell.text.empty(); };
    if (std::any_of(row.cells.begin(), row.cells.end(), filled)) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

std::string csv_row(const std::vector<std::string>& cells) {
  std::vector<std::string> written;
  written.reserve(cells.size());
  for (std::string text : cells) {
    std::replace_if(text.begin(), text.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
    // Semicolons too, which some spreadsheets take for the separator.
    written.push_back(quoted_if_needed(
        (starts_a_formula(text) && !Sheet::number(text) ? "'" : "") + text, ",;\""));
  }
  return join(written, ",") + "\n";
}

std::string without_formula_guard(const std::string& cell) {
  return cell.starts_with('\'') && starts_a_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

std::string SheetRow::operator[](std::size_t column) const {
  return column < cells.size() ? cells[column].text : "";
}

std::optional<std::size_t> SheetRow::find(std::string_view text) const {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (lowercase(cells[column].text) == lowercase(text)) return column;
  }
  return std::nullopt;
}

Sheet::Sheet(fs::path path, const IsHeader& is_header, std::string_view expected)
    : path_(std::move(path)) {
  if (fs::is_regular_file(path_) && fs::file_size(path_) > kMostSheetBytes) {
    throw std::runtime_error(path_.string() + " is larger than the limit of 64 MB");
  }
  bytes_ = read_file(path_);
  if (bytes_.find('\0') != std::string::npos) {
    throw std::runtime_error(path_.string() +
                             " is a workbook or UTF-16 text. Save it as CSV UTF-8.");
  }
  for (const char separator : {',', ';', '\t'}) {
    rows_ = read_rows(bytes_, separator);
    for (auto row = rows_.begin(); row != rows_.end(); ++row) {
      if (!is_header(*row, row + 1 == rows_.end() ? SheetRow{} : row[1])) continue;
      if (rows_.back().cells.back().end == std::string::npos) {
        refuse(rows_.back(), "a quotation mark is never closed");
      }
      separator_ = separator;
      header_ = *row;
      rows_.erase(rows_.begin(), row + 1);
      return;
    }
  }
  throw std::runtime_error(fmt::format("{} has no header row {}", path_.string(), expected));
}

std::optional<double> Sheet::number(std::string text) {
  const std::size_t mark = text.find_last_of(".,");
  if (mark != std::string::npos) {
    std::erase(text, text[mark] == '.' ? ',' : '.');  // the other mark groups thousands
    std::replace(text.begin(), text.end(), ',', '.');
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

void Sheet::refuse(const SheetRow& row, const std::string& reason) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", path_.string(), row.line, reason));
}

void Sheet::set(const SheetRow& row, std::size_t column, const std::string& text) {
  const std::string written = quoted_if_needed(text, std::string("\"\r\n") + separator_);
  if (column < row.cells.size()) {
    edits_[row.cells[column].begin] = {written, row.cells[column].begin, row.cells[column].end};
    return;
  }
  // A short row grows; the cells of one row are set from left to right.
  const std::size_t end = row.cells.back().end;
  std::size_t& width = widths_.emplace(end, row.cells.size()).first->second;
  SheetRow::Cell& tail = edits_.emplace(end, SheetRow::Cell{"", end, end}).first->second;
  tail.text += std::string(column + 1 - width, separator_) + written;
  width = column + 1;
}

std::string Sheet::edited() const {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [begin, edit] : edits_) {
    result.append(bytes_, copied, begin - copied).append(edit.text);
    copied = edit.end;
  }
  return result.append(bytes_, copied);
}

}  // namespace warplab
