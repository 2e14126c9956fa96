#include "reports/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/findings_text.hpp"
#include "reports/html.hpp"
#include "reports/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trace/fields.hpp"

namespace warplab {
namespace {

struct Margin {
  std::string notes_html;
  const char* tone = "";
  Counts counts;
};

std::string average_text(std::uint64_t count, std::uint64_t requests) {
  const double average = static_cast<double>(count) / static_cast<double>(requests);
  return fmt::format("{:g}", std::round(10 * average) / 10);
}

std::string counts_html(const Counts& counts) {
  std::vector<std::string> parts;
  if (const std::uint64_t requests = counts.global_load_requests + counts.global_store_requests) {
    parts.push_back(fmt::format(
        "sectors a request: {} (ideal {})",
        average_text(counts.global_load_sectors + counts.global_store_sectors, requests),
        average_text(counts.global_ideal_sectors, requests)));
  }
  if (const std::uint64_t requests = counts.shared_load_requests + counts.shared_store_requests) {
    const std::uint64_t conflicts = counts.shared_load_conflicts + counts.shared_store_conflicts;
    parts.push_back(conflicts == 0 ? "no bank conflicts"
                                   : "conflicts a request: " + average_text(conflicts, requests));
  }
  if (counts.constant_replays > 0) {
    parts.push_back(counted(counts.constant_replays, "constant replay"));
  }
  if (const std::uint64_t atomics = counts.global_atomic_requests + counts.shared_atomic_requests) {
    parts.push_back(counted(atomics, "atomic"));
  }
  if (counts.barriers > 0) parts.push_back(counted(counts.barriers, "barrier"));
  if (parts.empty()) parts.push_back(counted(counts.instructions, "instruction"));
  return join(parts, "<br>");
}

std::string cost_html(const Counts& counts, std::uint64_t most_instructions) {
  if (counts.instructions == 0) return "";
  return fmt::format(
      R"(<span class="meter" title="{}"><span class="bar" style="width:{}%"></span></span>{})",
      counted(counts.instructions, "warp instruction"),
      100 * counts.instructions / most_instructions, counts_html(counts));
}

std::string code_html(std::string_view line) {
  const std::size_t slashes = line.find("//");
  const std::string_view code = line.substr(0, slashes);
  if (slashes == std::string_view::npos || std::count(code.begin(), code.end(), '"') % 2 != 0) {
    return escape_html(line);
  }
  return escape_html(code) + "<i>" + escape_html(line.substr(slashes)) + "</i>";
}

class Listing {
 public:
  explicit Listing(const std::vector<SourceFile>& sources) : sources_(sources) {
    for (const SourceFile& source : sources) {
      margins_[fs::path(source.path).lexically_normal()].resize(split_lines(source.text).size());
    }
  }

  void add(const Finding& problem) {
    std::string html =
        fmt::format("<b>{}:</b> {}", problem.kind.name(), escape_html(problem.message));
    if (problem.other.line > 0 && problem.other != SourceLine{problem.file, problem.line}) {
      html += fmt::format("<br>{} {}.", other_line_role(problem),
                          escape_html(place_text(problem.other)));
      if (Margin* other = margin_at(problem.other)) other->tone = "faulty";
    }
    if (!problem.cause.empty()) html += "<br>" + escape_html(problem.cause);
    add_note({problem.file, problem.line}, "note", "faulty", html);
  }

  void add(const Advice& advice) {
    add_note({advice.file, advice.line}, "note advice", "slow", escape_html(advice.message));
  }

  void add(const LineCounts& line) {
    if (Margin* margin = margin_at({line.file, line.line})) {
      accumulate(margin->counts, line.counts);
      most_instructions_ = std::max(most_instructions_, margin->counts.instructions);
    }
  }

  std::string html() const {
    std::string html = unplaced_html_;
    for (const SourceFile& source : sources_) html += file_html(source);
    return html;
  }

 private:
  Margin* margin_at(const SourceLine& where) {
    const auto file = margins_.find(fs::path(where.file).lexically_normal());
    if (file == margins_.end() || where.line <= 0) return nullptr;
    const auto index = static_cast<std::size_t>(where.line - 1);
    return index < file->second.size() ? &file->second[index] : nullptr;
  }

  void add_note(const SourceLine& where, const char* classes, const char* tone,
                const std::string& html) {
    Margin* margin = margin_at(where);
    const bool names_place = margin == nullptr && !where.file.empty();
    (margin != nullptr ? margin->notes_html : unplaced_html_) +=
        fmt::format("<div class=\"{}\">{}{}</div>\n", classes,
                    names_place ? escape_html(place_text(where)) + ": " : "", html);
    if (margin != nullptr && *margin->tone == '\0') margin->tone = tone;
  }

  std::string file_html(const SourceFile& source) const {
    std::string html = fmt::format("<h3>{}</h3>\n<table class=\"source\">\n",
                                   escape_html(place_text({source.path})));
    const bool has_cost = most_instructions_ > 0;
    if (has_cost) html += "<tr><th><th><th>Cost on the emulator (bar: instructions)\n";
    const std::vector<Margin>& margins = margins_.at(fs::path(source.path).lexically_normal());
    const std::vector<std::string_view> lines = split_lines(source.text);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      html += fmt::format(R"(<tr class="{}"><td class="number">{}<td><code>{}</code>)",
                          margins[i].tone, i + 1, code_html(lines[i]));
      if (has_cost)
        html += "<td class=\"cost\">" + cost_html(margins[i].counts, most_instructions_);
      if (!margins[i].notes_html.empty()) {
        html += fmt::format("<tr><td><td colspan={}>{}", has_cost ? 2 : 1, margins[i].notes_html);
      }
      html += '\n';
    }
    return html + "</table>\n";
  }

  const std::vector<SourceFile>& sources_;
  std::map<fs::path, std::vector<Margin>> margins_;
  std::string unplaced_html_;
  std::uint64_t most_instructions_ = 0;
};

}  // namespace

std::string listing_html(const std::vector<SourceFile>& sources,
                         const std::vector<Finding>& problems, const std::vector<Advice>& advice,
                         const std::vector<LineCounts>& lines) {
  Listing listing(sources);
  for (const Finding& problem : problems) listing.add(problem);
  for (const Advice& piece : advice) listing.add(piece);
  for (const LineCounts& line : lines) listing.add(line);
  return listing.html();
}

}  // namespace warplab
