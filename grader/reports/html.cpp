#include "reports/html.hpp"

#include <fmt/core.h>

namespace warplab {
namespace {

constexpr std::string_view kStyleSheet = R"css(
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --dim: #59636e; --rule: #d1d9e0;
  --panel: #f4f6f8; --good: #1a7f37; --bad: #c4232f; --warn: #8a5c00; --accent: #0b62c4;
  --second: #8250df; --bad-wash: #ffebe9; --warn-wash: #fff6d6; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #0f141a; --ink: #e3e8ee; --dim: #98a3af; --rule: #343c46; --panel: #181f27;
    --good: #4cc264; --bad: #ff8078; --warn: #e0b040; --accent: #62aaff; --second: #c49bff;
    --bad-wash: #3a1a1d; --warn-wash: #322a12; } }
* { box-sizing: border-box; -webkit-print-color-adjust: exact; print-color-adjust: exact; }
body { margin: 0 auto; max-width: 70rem; padding: 1.5rem; background: var(--paper);
  color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; margin: 0 0 .3rem; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .3rem; padding-top: .8rem; border-top: 2px solid var(--rule); }
h3 { font-size: 1rem; margin: 1.3rem 0 .4rem; }
h2, h3 { break-after: avoid; }
p { margin: .3rem 0; }
a { color: var(--accent); }
pre, code { font: 12px/1.45 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
pre { background: var(--panel); padding: .5rem .7rem; margin: .3rem 0; border-radius: 4px; }
table { border-collapse: collapse; }
th, td { text-align: left; vertical-align: top; padding: .2rem .9rem .2rem 0; border-bottom: 1px solid var(--rule); }
tr, figure { break-inside: avoid; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.good { color: var(--good); } .bad { color: var(--bad); } .warn { color: var(--warn); } .dim { color: var(--dim); }
.note { border-left: 3px solid var(--bad); background: var(--bad-wash); padding: .3rem .6rem; margin: .2rem 0; line-height: 1.4; }
.note.advice { border-color: var(--warn); background: var(--warn-wash); }
.source { width: 100%; background: var(--panel); border: 1px solid var(--rule); }
.source td { border: 0; height: 19px; padding: 0 .5rem; vertical-align: baseline; line-height: 1.2; }
.source .number { width: 2rem; color: var(--dim); font-size: 12px; user-select: none; }
.source .cost { width: 25%; font-size: 11px; color: var(--dim); }
.source th { font-size: 12px; font-weight: normal; color: var(--dim); padding: .2rem .6rem; }
.source .faulty { background: var(--bad-wash); } .source .slow { background: var(--warn-wash); }
.source i { color: var(--dim); }
.source td.cost { padding-left: 3.2rem; }
.meter { display: inline-block; width: 2.2rem; margin: 0 .5rem 0 -2.7rem; }
.bar { display: block; height: .7em; min-width: 1px; background: var(--dim); opacity: .55; }
.ladder { width: 100%; } .ladder td:last-child { width: 36%; vertical-align: middle; }
.ladder .yours { font-weight: bold; } .ladder .yours .bar { background: var(--accent); opacity: 1; }
figure { margin: .6rem 0 1rem; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 1.5rem; }
@media screen and (max-width: 44rem) { .pair { grid-template-columns: 1fr; } }
svg { display: block; width: 100%; font-size: 11px; }
svg text { fill: var(--ink); } svg text.dim { fill: var(--dim); } svg text.bad { fill: var(--bad); }
svg .middle { text-anchor: middle; } svg .end { text-anchor: end; } svg .small { font-size: 8px; }
svg .cell { fill: var(--panel); stroke: var(--dim); stroke-width: .6; }
svg .wasted { fill: var(--bad-wash); stroke: var(--bad); stroke-width: .8; }
svg .used { fill: var(--accent); } svg .extra { fill: var(--bad); }
svg .wire { stroke: var(--accent); stroke-width: .8; fill: none; } svg .wire.bad { stroke: var(--bad); stroke-width: 1.5; }
svg .work { fill: var(--accent); fill-opacity: .25; stroke: var(--accent); stroke-width: .6; }
svg .transfer { fill: var(--warn-wash); stroke: var(--warn); stroke-width: .6; }
svg .grid { stroke: var(--rule); }
svg .series { stroke: currentColor; fill: currentColor; stroke-width: 2; }
svg .series text { fill: currentColor; stroke: none; }
.series0 { color: var(--accent); } .series1 { color: var(--warn); } .series2 { color: var(--second); } .series3 { color: var(--good); }
@media print { body { padding: 0; font-size: 12px; } pre, code { font-size: 10px; } .source .cost, .source .number { font-size: 9px; } }
)css";

}  // namespace

std::string escape_html(std::string_view text) {
  std::string safe;
  for (const unsigned char byte : text) {
    if (byte == '<' || byte == '>' || byte == '&' || byte == '"' || byte == '\'') {
      safe += fmt::format("&#{};", static_cast<int>(byte));
    } else {
      safe += byte < ' ' && byte != '\n' && byte != '\t' ? ' ' : static_cast<char>(byte);
    }
  }
  return safe;
}

std::string html_page(std::string_view title, std::string_view body_html) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}
</html>
)",
                     escape_html(title), kStyleSheet, body_html);
}

std::string svg_picture(double width, double height, std::string_view description,
                        std::string_view shapes) {
  return fmt::format(
      R"(<svg viewBox="0 0 {:.0f} {:.0f}" style="max-width:{:.0f}px" role="img" aria-label="{}">{}</svg>)",
      width, height, 1.15 * width, escape_html(description), shapes);
}

std::string svg_box(std::string_view classes, double x, double y, double width, double height) {
  return fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.2f}" height="{:.1f}"/>)",
                     classes, x, y, width, height);
}

std::string svg_line(std::string_view classes, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)",
                     classes, x1, y1, x2, y2);
}

std::string svg_text(std::string_view classes, double x, double y, std::string_view text) {
  return fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", classes, x, y,
                     escape_html(text));
}

}  // namespace warplab
