#include "classroom/marks/lateness.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <ctime>

#include "classroom/gradebook/sheet.hpp"
#include "support/text.hpp"

namespace warplab {

std::optional<Moment> parse_moment(const std::string& text) {
  for (const char* format :
       {"%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d", "%A, %d %B %Y, %I:%M %p",
        "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M"}) {
    std::tm time{.tm_min = 59, .tm_hour = 23, .tm_isdst = -1};
    const char* rest = ::strptime(text.c_str(), format, &time);
    if (rest == nullptr || time.tm_year < 100) continue;
    const std::chrono::year_month_day day(std::chrono::year(time.tm_year + 1900),
                                          std::chrono::month(time.tm_mon + 1),
                                          std::chrono::day(time.tm_mday));
    rest += std::strspn(rest, ":.0123456789");  // seconds
    const bool has_zone = *rest != '\0';
    if (has_zone) rest = ::strptime(rest, " %z", &time);
    if (rest == nullptr || *rest != '\0' || !day.ok()) continue;
    const long offset = time.tm_gmtoff;
    const std::time_t seconds = has_zone ? ::timegm(&time) - offset : std::mktime(&time);
    return std::chrono::floor<std::chrono::minutes>(
        std::chrono::system_clock::from_time_t(seconds));
  }
  return std::nullopt;
}

std::string moment_text(Moment moment) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(moment);
  std::tm time{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M%z",
                                     ::localtime_r(&seconds, &time))};
}

std::optional<std::chrono::minutes> parse_period(const std::string& text) {
  constexpr double kMostDays = 10'000;
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,"), text.size());
  const std::optional<double> count = Sheet::number(text.substr(0, end));
  const std::string unit = lowercase(trim(text.substr(end)));
  const bool days = std::string_view("days").starts_with(unit);
  if (!count || *count > kMostDays || !(days || std::string_view("hours").starts_with(unit))) {
    return std::nullopt;
  }
  return std::chrono::minutes(std::lround(*count * 60 * (days ? 24 : 1)));
}

std::optional<double> parse_percent(std::string text) {
  if (text.ends_with('%')) text.pop_back();
  const std::optional<double> percent = Sheet::number(std::string(trim(text)));
  return percent >= 0 && percent <= 100 ? percent : std::nullopt;
}

std::optional<Penalty> parse_penalty(const std::string& text) {
  if (text.empty()) return Penalty{};
  const bool per_day = text.ends_with("/day");
  const std::optional<double> percent =
      parse_percent(text.substr(0, text.size() - (per_day ? 4 : 0)));
  return percent ? std::optional(Penalty{*percent, per_day}) : std::nullopt;
}

}  // namespace warplab
