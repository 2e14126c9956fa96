#include "reports/time_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/html.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"
#include "trace/limits.hpp"

namespace warplab {

std::string limits_html(std::span<const TimeShare> shares) {
  constexpr double kSmallestShare = 0.02;
  double total = 0;
  for (const TimeShare& share : shares) total += share.seconds;
  std::string rows;
  for (const TimeShare& share : by_topic(shares)) {
    if (share.seconds < kSmallestShare * total) break;
    const double percent = 100 * share.seconds / total;
    rows += fmt::format(
        R"(<tr class="{}"><td>{}<td>{}<td class="number">{}<td class="number">{:.0f}%<td>)"
        R"(<span class="bar" style="width:{:.1f}%"></span>)",
        rows.empty() ? "yours" : "", words_for(share.topic).name,
        share.line > 0 ? fmt::format("line {}", share.line) : "", duration_text(share.seconds),
        percent, percent);
  }
  return rows.empty() ? "" : "<table class=\"ladder\">\n" + rows + "</table>\n";
}

std::string timeline_html(const Estimate& estimate) {
  constexpr double kLeft = 90;
  constexpr double kWidth = 760;
  constexpr double kRow = 20;
  constexpr double kLetterWidth = 6;
  constexpr std::size_t kMostRows = 32;
  if (estimate.periods.size() < 2) return "";
  const double first = std::ranges::min(estimate.periods, {}, &Period::start).start;
  const double last = std::ranges::max(estimate.periods, {}, &Period::end).end;
  std::map<std::uint32_t, double> rows;  // where each stream's lies
  for (const Period& period : estimate.periods) {
    if (rows.size() < kMostRows) rows[period.stream] = 0;
  }
  std::string shapes;
  double bottom = 0;
  for (auto& [stream, top] : rows) {
    top = std::exchange(bottom, bottom + kRow);
    shapes += svg_text("end", kLeft - 8, top + 13,
                       stream == 0 ? "default stream" : fmt::format("stream {}", stream));
    shapes += svg_line("grid", kLeft, bottom, kLeft + kWidth, bottom);
  }
  for (const Period& period : estimate.periods) {
    if (!rows.contains(period.stream)) continue;
    const double x = kLeft + kWidth * (period.start - first) / (last - first);
    const double width = std::max(0.5, kWidth * (period.end - period.start) / (last - first));
    const std::string label =
        fmt::format("{}, {}", shortened(period.name, 60), duration_text(period.end - period.start));
    const double top = rows[period.stream];
    shapes += fmt::format(
        "<g><title>{}</title>{}{}</g>", escape_html(label),
        svg_box(period.is_transfer ? "transfer" : "work", x, top + 2, width, kRow - 4),
        width > kLetterWidth * label.size() ? svg_text("middle", x + width / 2, top + 13, label)
                                            : "");
  }
  shapes += svg_text("dim", kLeft, bottom + 14, "0") +
            svg_text("dim end", kLeft + kWidth, bottom + 14, duration_text(last - first));
  return fmt::format(
      "<figure>{}<figcaption class=\"dim\">Estimated timeline of {}. Yellow is a copy to or from "
      "the "
      "host, and blue is other work.</figcaption></figure>\n",
      svg_picture(kLeft + kWidth + 2, bottom + 20, "What each stream does over time", shapes),
      estimate.periods.size() < Estimate::kMostPeriods
          ? "the card's work"
          : fmt::format("the card's first {} tasks", Estimate::kMostPeriods));
}

}  // namespace warplab
