#include "reports/warp_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/findings_text.hpp"
#include "reports/html.hpp"
#include "reports/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kLanes = 32;
constexpr int kBanks = 32;
constexpr std::uint64_t kSectorBytes = 32;
constexpr std::uint64_t kWordBytes = 4;
constexpr std::uint32_t kWidestAccess = 32;
constexpr std::size_t kPicturesShown = 3;

constexpr double kLanePitch = 14;
constexpr double kWarpWidth = kLanes * kLanePitch;
constexpr double kLanesBottom = 30;
constexpr double kMemoryTop = 84;

bool is_active(const WarpAccess& access, int lane) {
  return (access.active_lanes >> lane & 1U) != 0;
}

// The distinct units of `bytes` that the active lanes touch, as addresses divided by `bytes`.
std::set<std::uint64_t> units_touched(const WarpAccess& access, std::uint64_t bytes) {
  std::set<std::uint64_t> units;
  for (int lane = 0; lane < kLanes; ++lane) {
    for (std::uint32_t i = 0; is_active(access, lane) && i < access.width; ++i) {
      units.insert((access.addresses[lane] + i) / bytes);
    }
  }
  return units;
}

std::array<std::uint64_t, kBanks> words_per_bank(const WarpAccess& access) {
  std::array<std::uint64_t, kBanks> words{};
  for (const std::uint64_t word : units_touched(access, kWordBytes)) ++words[word % kBanks];
  return words;
}

// Sectors moved, or passes through the banks.
std::uint64_t cost_of(const WarpAccess& access) {
  if (access.space == "global") return units_touched(access, kSectorBytes).size();
  const auto words = words_per_bank(access);
  return *std::max_element(words.begin(), words.end());
}

// The same lanes on the same number of distinct elements, side by side.
WarpAccess packed(WarpAccess access) {
  std::map<std::uint64_t, std::uint64_t> moved;
  for (int lane = 0; lane < kLanes; ++lane) {
    if (!is_active(access, lane)) continue;
    std::uint64_t& address = access.addresses[lane];
    address = moved.try_emplace(address, moved.size() * access.width).first->second;
  }
  return access;
}

std::string lanes_svg(const WarpAccess& access, auto&& target_of) {
  std::string svg = svg_text("dim", 0, 10, "lanes of one warp");
  for (int lane = 0; lane < kLanes; ++lane) {
    const double middle = (lane + 0.5) * kLanePitch;
    svg += svg_box("cell", middle - 6, kLanesBottom - 14, 12, 14);
    if (!is_active(access, lane)) continue;
    svg += svg_text("small middle", middle, kLanesBottom - 4, std::to_string(lane));
    svg += svg_line("wire", middle, kLanesBottom, target_of(access.addresses[lane]), kMemoryTop);
  }
  return svg;
}

std::string sectors_svg(const WarpAccess& access, std::uint64_t slots) {
  const std::set<std::uint64_t> sectors = units_touched(access, kSectorBytes);
  // Sectors that are not neighbours in memory stand a little apart.
  std::map<std::uint64_t, double> starts;
  double end = 0;
  for (const std::uint64_t sector : sectors) {
    if (!starts.empty() && !sectors.contains(sector - 1)) end += 0.25;
    starts[sector] = end++;
  }
  const double scale = kWarpWidth / std::max(end, static_cast<double>(slots));
  const double margin = (kWarpWidth - end * scale) / 2;
  const auto x_of = [&](std::uint64_t address) {
    return margin + scale * (starts.at(address / kSectorBytes) +
                             static_cast<double>(address % kSectorBytes) / kSectorBytes);
  };
  const double element = scale * access.width / kSectorBytes;
  std::string svg = lanes_svg(access, [&](std::uint64_t at) { return x_of(at) + element / 2; });
  const std::uint64_t used = units_touched(access, 1).size();
  const std::uint64_t moved = sectors.size() * kSectorBytes;
  for (const std::uint64_t sector : sectors) {
    svg += svg_box(moved - used >= kSectorBytes ? "wasted" : "cell", x_of(sector * kSectorBytes),
                   kMemoryTop, scale, 26);
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    if (!is_active(access, lane)) continue;
    svg += svg_box("used", x_of(access.addresses[lane]), kMemoryTop + 3, element * 0.9, 20);
  }
  const std::string summary = fmt::format("{} of 32 bytes: {} of {} bytes used",
                                          counted(sectors.size(), "sector"), used, moved);
  return svg_picture(kWarpWidth, kMemoryTop + 48, summary,
                     svg + svg_text("middle", kWarpWidth / 2, kMemoryTop + 42, summary));
}

std::string banks_svg(const WarpAccess& access, std::uint64_t rows) {
  const auto x_of = [](std::uint64_t at) { return (at / kWordBytes % kBanks + 0.5) * kLanePitch; };
  std::string svg = lanes_svg(access, x_of);
  const double pitch = std::min(12.0, 96.0 / rows);
  const auto words = words_per_bank(access);
  const std::uint64_t needed = cost_of(packed(access));
  for (int bank = 0; bank < kBanks; ++bank) {
    const double middle = x_of(bank * kWordBytes);
    svg += svg_box("cell", middle - 6, kMemoryTop, 12, rows * pitch + 16);
    svg += svg_text("small middle dim", middle, kMemoryTop + 10, std::to_string(bank));
    for (std::uint64_t row = 0; row < words[bank]; ++row) {
      svg += svg_box(row < needed ? "used" : "extra", middle - 5, kMemoryTop + 14 + row * pitch, 10,
                     pitch * 0.75);
    }
  }
  const double bottom = kMemoryTop + rows * pitch + 32;
  const std::string summary = fmt::format("32 banks, one word a pass: the busiest serves {}",
                                          counted(cost_of(access), "word"));
  return svg_picture(kWarpWidth, bottom + 6, summary,
                     svg + svg_text("middle", kWarpWidth / 2, bottom, summary));
}

struct Specimen {
  const LineCounts* line;
  const WarpAccess* access;
  std::uint64_t waste;     // of the whole line; 0 when this request is as good as it can be
  std::uint64_t requests;  // of the whole line
};

Specimen weigh(const LineCounts& line, const WarpAccess& access) {
  const Counts& counts = line.counts;
  const std::uint64_t excess = cost_of(access) - std::min(cost_of(access), cost_of(packed(access)));
  if (access.space == "global") {
    const auto requests = access.store ? counts.global_store_requests : counts.global_load_requests;
    const std::uint64_t sectors = counts.global_load_sectors + counts.global_store_sectors;
    // One sector more is only the price of an unaligned start.
    const bool wasteful = excess > 1 && sectors > counts.global_ideal_sectors;
    return {&line, &access, wasteful ? sectors - counts.global_ideal_sectors : 0, requests};
  }
  const auto conflicts =
      access.store ? counts.shared_store_conflicts : counts.shared_load_conflicts;
  return {&line, &access, excess > 0 ? conflicts : 0,
          access.store ? counts.shared_store_requests : counts.shared_load_requests};
}

std::string specimen_html(const Specimen& specimen, const std::vector<SourceFile>& sources) {
  const WarpAccess& access = *specimen.access;
  const LineCounts& line = *specimen.line;
  std::string code;
  if (const std::optional<SourceFile> source = find_source(sources, line.file)) {
    const std::vector<std::string_view> lines = split_lines(source->text);
    if (line.line > 0 && static_cast<std::size_t>(line.line) <= lines.size()) {
      code = shortened(trim(lines[line.line - 1]), 120);
    }
  }
  const auto draw = access.space == "global" ? sectors_svg : banks_svg;
  const std::uint64_t cost = cost_of(access);
  std::string html = fmt::format(
      "<figure><p><b>A {} {}</b> at {} <code>{}</code></p>\n<div class=\"pair\">"
      "<div><p class=\"{}\">{}</p>{}</div>\n",
      access.space, access.store ? "store" : "load",
      escape_html(place_text({fs::path(line.file).filename(), line.line})), escape_html(code),
      specimen.waste > 0 ? "bad" : "good",
      specimen.waste > 0 ? "As it ran" : "As it ran, with little or nothing to gain",
      draw(access, cost));
  if (specimen.waste > 0) {
    html += "<div><p class=\"good\">Ideal</p>" + draw(packed(access), cost) + "</div>";
  }
  return html + "</div></figure>\n";
}

}  // namespace

std::string warp_pictures_html(const std::vector<LineCounts>& lines,
                               const std::vector<SourceFile>& sources) {
  std::vector<Specimen> specimens;
  for (const LineCounts& line : lines) {
    for (const WarpAccess& access : line.worst) {
      if (access.space != "global" && access.space != "shared") continue;
      if (access.active_lanes == 0 || access.width == 0 || access.width > kWidestAccess) continue;
      specimens.push_back(weigh(line, access));
    }
  }
  if (specimens.empty()) return "";
  std::stable_sort(specimens.begin(), specimens.end(), [](const Specimen& a, const Specimen& b) {
    return std::tie(a.waste, a.requests) > std::tie(b.waste, b.requests);
  });
  std::string html = "<h3>One warp's request, from the emulator's trace</h3>\n";
  for (std::size_t i = 0; i < std::min(specimens.size(), kPicturesShown); ++i) {
    if (i == 0 || specimens[i].waste > 0) html += specimen_html(specimens[i], sources);
  }
  return html;
}

}  // namespace warplab
