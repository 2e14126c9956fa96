// Dates and times as people and LMSs write them, and what being late costs.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace warplab {

// Whole minutes, so that a deadline of 23:59 includes 23:59:30.
using Moment = std::chrono::sys_time<std::chrono::minutes>;

// "2027-01-05 23:59", with or without a time zone, or as Moodle writes it in English. A date alone
// means the end of that day.
std::optional<Moment> parse_moment(const std::string& text);

// "2027-01-05T23:59+0100", which spreadsheets leave as it is.
std::string moment_text(Moment moment);

// "2", "2 days", "1.5d" or "36 h".
std::optional<std::chrono::minutes> parse_period(const std::string& text);

// "20%" or "20", from 0 to 100.
std::optional<double> parse_percent(std::string text);

struct Penalty {
  double percent = 0;
  bool per_day = false;  // for each day begun
};

// "20%" or "10%/day"; none for an empty text.
std::optional<Penalty> parse_penalty(const std::string& text);

}  // namespace warplab
