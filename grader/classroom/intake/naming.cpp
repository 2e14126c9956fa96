#include "classroom/intake/naming.hpp"

#include <vector>

#include "support/text.hpp"

namespace warplab {
namespace {

using Fields = std::vector<std::string>;

bool is_number(std::string_view text) {
  return !text.empty() && text.size() < 20 && text.find_first_not_of("0123456789") == text.npos;
}

Fields split_at_underscores(std::string_view name) {
  Fields fields(1);
  for (const char letter : name) {
    if (letter == '_') {
      fields.emplace_back();
    } else {
      fields.back() += letter;
    }
  }
  return fields;
}

std::string rejoin(const Fields& fields, std::size_t first, std::size_t end) {
  return first < end ? join({fields.begin() + first, fields.begin() + end}, "_") : "";
}

// NAME_ID_assignsubmission_PLUGIN, then nothing, "_" or "_FILE".
std::optional<LmsName> parse_moodle(const Fields& fields) {
  for (std::size_t id = 1; id + 1 < fields.size(); ++id) {
    if (!is_number(fields[id]) || fields[id + 1] != "assignsubmission") continue;
    return LmsName{{rejoin(fields, 0, id), "moodle", fields[id]},
                   rejoin(fields, id + 3, fields.size())};
  }
  return std::nullopt;
}

// [LATE_]anon_ID_UPLOAD_FILE, where the id has letters too.
std::optional<LmsName> parse_anonymous_canvas(const Fields& fields) {
  const std::size_t anon = fields[0] == "LATE" ? 1 : 0;
  if (fields.size() < anon + 4 || fields[anon] != "anon" || !is_number(fields[anon + 2])) return {};
  const std::string name = rejoin(fields, anon, anon + 2);
  return LmsName{{name, "canvas", name, anon == 1},
                 rejoin(fields, anon + 3, fields.size()),
                 std::stoull(fields[anon + 2])};
}

// NAME[_LATE]_ID_UPLOAD_FILE, or NAME[_LATE]_ID_text.html for an answer typed into the page.
std::optional<LmsName> parse_canvas(const Fields& fields) {
  for (std::size_t id = 1; id + 1 < fields.size(); ++id) {
    const bool typed = fields[id + 1] == "text.html" || fields[id + 1] == "link.html";
    const bool uploaded = id + 2 < fields.size() && is_number(fields[id + 1]);
    if (!is_number(fields[id]) || !(typed || uploaded)) continue;
    const bool late = fields[id - 1] == "LATE";
    return LmsName{{rejoin(fields, 0, late ? id - 1 : id), "canvas", fields[id], late},
                   rejoin(fields, typed ? id + 1 : id + 2, fields.size()),
                   typed ? 0 : std::stoull(fields[id + 1])};
  }
  return std::nullopt;
}

}  // namespace

std::optional<LmsName> parse_lms_name(std::string_view name) {
  const Fields fields = split_at_underscores(name);
  for (const auto parse : {parse_moodle, parse_anonymous_canvas, parse_canvas}) {
    if (std::optional<LmsName> parsed = parse(fields)) return parsed;
  }
  return std::nullopt;
}

NumberedName split_copy_number(std::string_view name) {
  constexpr std::size_t kMostDigits = 3;
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  std::string_view stem = name.substr(0, name.size() - extension.size());
  int copy = 0;
  // A file that was downloaded twice and then resubmitted has both kinds: "fast_sum (1)-2.cu".
  while (true) {
    const bool bracketed = stem.ends_with(')');
    const std::size_t mark = stem.rfind(bracketed ? '(' : '-');
    if (mark == std::string_view::npos || mark == 0) break;
    const std::string digits(stem.substr(mark + 1, stem.size() - mark - (bracketed ? 2 : 1)));
    if (!is_number(digits) || digits.size() > kMostDigits) break;
    copy += std::stoi(digits);
    stem = stem.substr(0, stem.find_last_not_of(" +", mark - 1) + 1);
  }
  return {std::string(stem).append(extension), copy};
}

}  // namespace warplab
