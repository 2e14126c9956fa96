#include "classroom/intake/naming.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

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
    LmsName parsed{{rejoin(fields, 0, id), "moodle", fields[id]},
                   rejoin(fields, id + 3, fields.size())};
    parsed.owner.feedback_name = rejoin(fields, 0, id + 2) + "_file" +
                                 (fields.size() > id + 3 ? "_" : "") +
                                 (parsed.file.empty() ? "/" : "") + "feedback.html";
    return parsed;
  }
  return std::nullopt;
}

// [LATE_]anon_ID_UPLOAD_FILE, where the id has letters too.
std::optional<LmsName> parse_anonymous_canvas(const Fields& fields) {
  const std::size_t anon = fields[0] == "LATE" ? 1 : 0;
  if (fields.size() < anon + 4 || fields[anon] != "anon" || !is_number(fields[anon + 2])) return {};
  const std::string name = rejoin(fields, anon, anon + 2);
  return LmsName{{.name = name,
                  .lms = "canvas",
                  .id = name,
                  .late = anon == 1,
                  .feedback_name = rejoin(fields, 0, anon + 3) + "_feedback.html"},
                 rejoin(fields, anon + 3, fields.size()),
                 std::stoull(fields[anon + 2])};
}

// Each way to read NAME[_LATE]_ID_UPLOAD_FILE, or NAME[_LATE]_ID_text.html for a typed answer.
std::vector<LmsName> canvas_readings(const Fields& fields) {
  std::vector<LmsName> readings;
  for (std::size_t id = 1; id + 1 < fields.size(); ++id) {
    const bool typed = fields[id + 1] == "text.html" || fields[id + 1] == "link.html";
    const bool uploaded = id + 2 < fields.size() && is_number(fields[id + 1]);
    if (!is_number(fields[id]) || !(typed || uploaded)) continue;
    const bool late = fields[id - 1] == "LATE";
    LmsName reading{{rejoin(fields, 0, late ? id - 1 : id), "canvas", fields[id], late},
                    rejoin(fields, typed ? id + 1 : id + 2, fields.size()),
                    typed ? 0 : std::stoull(fields[id + 1])};
    if (uploaded) {  // Canvas takes the first two numbers that stand alone for its own
      std::string name = reading.owner.name;
      std::erase(name, '_');
      reading.owner.feedback_name =
          name + (late ? "_LATE_" : "_") + rejoin(fields, id, id + 2) + "_feedback.html";
    }
    if (late) return {reading};
    readings.push_back(reading);
  }
  return readings;
}

// Canvas ends a name with one after the seventh upload of that name.
bool ends_with_uuid(const std::string& stem, std::size_t length) {
  return stem.size() > length && ::fnmatch("-*-*-*-*-*", &stem[stem.size() - length], 0) == 0;
}

}  // namespace

std::string Identity::plain_name() const {
  const std::string mark = "(" + id + ")";
  return name.ends_with(mark) ? std::string(trim(name.substr(0, name.size() - mark.size()))) : name;
}

std::optional<LmsName> parse_lms_name(std::string_view name, std::uint64_t usual_upload) {
  const Fields fields = split_at_underscores(name);
  for (const auto parse : {parse_moodle, parse_anonymous_canvas}) {
    if (std::optional<LmsName> parsed = parse(fields)) return parsed;
  }
  const std::vector<LmsName> readings = canvas_readings(fields);
  if (readings.empty()) return std::nullopt;
  const double usual = usual_upload > 0 ? static_cast<double>(usual_upload) : 1e20;
  return std::ranges::min(readings, {}, [&](const LmsName& reading) {
    return std::abs(std::log(static_cast<double>(reading.upload) / usual));
  });
}

std::uint64_t usual_upload_of(const std::vector<std::string>& names) {
  std::vector<std::uint64_t> uploads;
  for (const std::string& name : names) {
    const std::optional<LmsName> parsed = parse_lms_name(name);
    if (parsed && parsed->upload > 0) uploads.push_back(parsed->upload);
  }
  std::ranges::sort(uploads);
  return uploads.empty() ? 0 : uploads[(uploads.size() - 1) / 2];
}

NumberedName split_copy_number(std::string_view name) {
  constexpr std::size_t kMostDigits = 3;
  const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
  std::string_view stem = name.substr(0, name.size() - extension.size());
  int copy = 0;
  if (constexpr std::size_t kUuid = 37; ends_with_uuid(std::string(stem), kUuid)) {
    stem.remove_suffix(kUuid);
    copy = 8;
  }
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
