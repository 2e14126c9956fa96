#include "reports/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/html.hpp"
#include "reports/terminal.hpp"
#include "reports/time_pictures.hpp"
#include "reports/wording.hpp"

namespace warplab {
namespace {

struct Rung {
  std::string label;
  double seconds = 0;
  std::string points_html;
  bool yours = false;
};

std::string ladder_html(const Timing& timing, const Speed& speed) {
  std::vector<Rung> rungs{{"Baseline", timing.baseline_seconds}};
  for (const TierResult& tier : speed.tiers) {
    if (!is_tier_of(tier, timing, speed)) continue;
    rungs.push_back(
        {"Tier: " + tier.rule, tier.seconds,
         fmt::format(R"(<span class="{}">{} {}</span>)", tier.reached ? "good" : "dim",
                     counted(tier.points, "point"), tier.reached ? "earned" : "to go")});
  }
  rungs.push_back({.label = "Your code", .seconds = timing.seconds, .yours = true});
  rungs.push_back({"Limit: " + timing.limit_name, timing.limit_seconds});
  std::erase_if(rungs, [](const Rung& rung) { return !(rung.seconds > 0); });
  std::stable_sort(rungs.begin(), rungs.end(),
                   [](const Rung& a, const Rung& b) { return a.seconds > b.seconds; });

  std::string html = fmt::format("<h3>Speed on {}, {}</h3>\n<table class=\"ladder\">\n",
                                 escape_html(timing.description), escape_html(speed.basis));
  for (const Rung& rung : rungs) {
    html += fmt::format(
        R"(<tr class="{}"><td>{}<td>{}<td class="number">{}<td class="number">{}<td>)"
        R"(<span class="bar" style="width:{:.1f}%"></span>)",
        rung.yours ? "yours" : "", escape_html(rung.label), rung.points_html,
        duration_text(rung.seconds, timing, speed),
        // A tier's own ratio must not come out a rounding error short.
        speedup_text(timing.baseline_seconds / rung.seconds * (rung.yours ? 1 : 1 + 1e-12), speed),
        100 * rungs.back().seconds / rung.seconds);
  }
  html += "</table>\n";
  if (timing.rounds > 0) {
    html += fmt::format("<p class=\"dim\">The median of {} rounds, with a spread of {:.1f}%.</p>\n",
                        timing.rounds, 100 * timing.spread);
  }
  if (const Estimate& estimate = timing.estimate; !estimate.shares.empty()) {
    html += fmt::format("<h3>What the time goes on, as estimated for an {}</h3>\n{}{}",
                        escape_html(estimate.card), limits_html(estimate.shares),
                        timeline_html(estimate));
  }
  return html;
}

// 1, 2 or 5 times a power of ten, such that five steps reach `largest`.
double grid_step(double largest) {
  const double power = std::pow(10, std::floor(std::log10(largest / 5)));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= largest) return factor * power;
  }
  return 10 * power;
}

}  // namespace

std::string speed_ladders_html(const Speed& speed) {
  std::string html;
  for (const Timing& timing : speed.workloads) html += ladder_html(timing, speed);
  return html;
}

std::string chart_html(const Chart& chart, const std::string& basis) {
  constexpr double kLeft = 52;
  constexpr double kRight = 500;
  constexpr double kTop = 12;
  constexpr double kBottom = 212;
  double largest = 0;
  for (const Chart::Series& series : chart.series) {
    for (const double value : series.values) {
      if (std::isfinite(value)) largest = std::max(largest, value);
    }
  }
  if (chart.x.empty() || largest <= 0) return "";
  const double step = grid_step(largest);
  const int steps = static_cast<int>(std::ceil(largest / step));
  const auto x_of = [&](std::size_t i) {
    return kLeft + (kRight - kLeft) * (i + 0.5) / chart.x.size();
  };
  const auto y_of = [&](double value) {
    return kBottom - (kBottom - kTop) * value / (steps * step);
  };

  std::string svg = svg_text("middle", (kLeft + kRight) / 2, kBottom + 34, chart.x_label);
  for (int i = 0; i <= steps; ++i) {
    svg += svg_line("grid", kLeft, y_of(i * step), kRight, y_of(i * step));
    svg += svg_text("end dim", kLeft - 6, y_of(i * step) + 4, fmt::format("{:g}", i * step));
  }
  for (std::size_t i = 0; i < chart.x.size(); ++i) {
    svg += svg_text("middle dim", x_of(i), kBottom + 16, fmt::format("{:g}", chart.x[i]));
  }
  for (std::size_t index = 0; index < chart.series.size(); ++index) {
    const std::vector<double>& values = chart.series[index].values;
    // Dashes tell the series apart on paper without colour.
    svg += fmt::format(R"(<g class="series series{}" stroke-dasharray="{} {}">)", index % 4,
                       8.0 / std::max<std::size_t>(index, 1), index == 0 ? 0 : 3);
    for (std::size_t i = 0; i < std::min(values.size(), chart.x.size()); ++i) {
      if (i > 0) svg += svg_line("", x_of(i - 1), y_of(values[i - 1]), x_of(i), y_of(values[i]));
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" stroke="none"/>)", x_of(i),
                         y_of(values[i]));
    }
    const double legend = kTop + 10 + 18.0 * index;
    svg += svg_line("", kRight + 12, legend - 4, kRight + 40, legend - 4) +
           svg_text("", kRight + 46, legend, chart.series[index].name) + "</g>";
  }
  const std::string title = fmt::format("{} against {}, {}", chart.y_label, chart.x_label, basis);
  return fmt::format("<h3>{}</h3>\n<figure>{}</figure>\n", escape_html(title),
                     svg_picture(kRight + 220, kBottom + 42, title, svg));
}

std::string pointer_graph_html(const PointerGraph& graph) {
  constexpr double kColumnPitch = 260;
  constexpr double kRowPitch = 28;
  constexpr double kBoxWidth = 170;
  constexpr double kBoxHeight = 20;
  const std::vector<PointerGraph::Node>& nodes = graph.nodes;
  if (nodes.empty()) return "";
  std::string svg;
  int rows = 0;
  int columns = 0;
  // A node shares its row with its first child. The root is nobody's child, so this ends.
  const auto draw = [&](const auto& self, int index, int column) -> void {
    const PointerGraph::Node& node = nodes[index];
    const double x = 1 + column * kColumnPitch;
    const double y = 8 + rows * kRowPitch;
    const bool is_sound = node.place == "device" || node.place == "null";
    const std::string label = node.place == "device" ? node.label
                              : node.place == "null" ? "null"
                                                     : node.place + " pointer: " + node.label;
    svg += svg_box(is_sound ? "cell" : "wasted", x, y, kBoxWidth, kBoxHeight) +
           svg_text(is_sound ? "" : "bad", x + 6, y + 14, shortened(label, 26));
    columns = std::max(columns, column);
    const int first_row = rows;
    for (int child = 1; child < static_cast<int>(nodes.size()); ++child) {
      if (nodes[child].parent != index) continue;
      const double from = y + kBoxHeight / 2;
      const double to = 8 + rows * kRowPitch + kBoxHeight / 2;
      const bool is_stray = nodes[child].place != "device" && nodes[child].place != "null";
      svg += fmt::format(R"(<path class="wire {}" d="M{} {}h10V{}H{}m-5 -3l5 3l-5 3"/>)",
                         is_stray ? "bad" : "", x + kBoxWidth, from, to, x + kColumnPitch);
      svg += svg_text("dim", x + kBoxWidth + 15, to - 4, nodes[child].field);
      self(self, child, column + 1);
    }
    if (rows == first_row) ++rows;
  };
  draw(draw, 0, 0);
  const std::string title = "The structure as it lies on the device";
  return fmt::format(
      "<h3>{}</h3>\n<figure>{}</figure>\n", title,
      svg_picture(columns * kColumnPitch + kBoxWidth + 2, rows * kRowPitch + 8, title, svg));
}

}  // namespace warplab
