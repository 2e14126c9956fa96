// CSV files that can be changed in one cell and stay the same in every other byte.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warplab {

// One line, in which no cell is a formula to a spreadsheet.
std::string csv_row(const std::vector<std::string>& cells);
// A cell of such a line as it was given.
std::string without_formula_guard(const std::string& cell);

struct SheetRow {
  struct Cell {
    std::string text;  // unquoted and trimmed
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  std::vector<Cell> cells;
  int line = 0;

  // Empty past the row's end.
  std::string operator[](std::size_t column) const;
  // The first cell with that text, in any letter case.
  std::optional<std::size_t> find(std::string_view text) const;
};

class Sheet {
 public:
  using IsHeader = std::function<bool(const SheetRow& row, const SheetRow& next)>;

  // The separator is the comma, semicolon or tab under which a row is the header. Without one,
  // throws an error that ends with `expected`.
  Sheet(fs::path path, const IsHeader& is_header, std::string_view expected);

  const SheetRow& header() const { return header_; }
  const std::vector<SheetRow>& rows() const { return rows_; }  // below the header; none is blank
  char separator() const { return separator_; }

  // Nothing for a cell that is no number. Both "12.5" and "12,5" are, and "1,000.00".
  static std::optional<double> number(std::string text);

  [[noreturn]] void refuse(const SheetRow& row, const std::string& reason) const;

  void set(const SheetRow& row, std::size_t column, const std::string& text);
  std::string edited() const;

 private:
  fs::path path_;
  std::string bytes_;
  char separator_ = ',';
  SheetRow header_;
  std::vector<SheetRow> rows_;
  std::map<std::size_t, SheetRow::Cell> edits_;  // by where they begin
  std::map<std::size_t, std::size_t> widths_;    // of rows that have grown, by where they ended
};

}  // namespace warplab
