#include "grading/source_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kSize = R"((?:std::)?(?:size_t|u?int64_t|ptrdiff_t)|(?:unsigned )?long long)";
constexpr const char* kComparison = R"(\s(?:<|<=|>|>=)\s)";

// Comments, strings and directives become spaces, so that places stay the same.
std::string code_only(std::string source) {
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::string_view rest = std::string_view(source).substr(at);
    std::size_t length = 0;
    if (rest.starts_with("//") || rest.starts_with('#')) {
      length = rest.find('\n');
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/"), rest.size()) + 2;
    } else if (rest.starts_with('"')) {
      for (length = 1; length < rest.size() && rest[length] != '"';)
        length += rest[length] == '\\' ? 2 : 1;
      ++length;
    }
    std::fill_n(&source[at], std::min(length, rest.size()), ' ');
  }
  return source;
}

class Editor {
 public:
  explicit Editor(const std::string& source) : source_(source), code_(code_only(source)) {}

  std::vector<SourceEdit> all_edits() && {
    drop_barriers();
    edit_comparisons();
    narrow_indices();
    cap_grids();
    skip_large_work();
    std::stable_sort(edits_.begin(), edits_.end(),
                     [](const SourceEdit& a, const SourceEdit& b) { return a.line < b.line; });
    return std::move(edits_);
  }

 private:
  void for_each_match(const std::string& pattern, const auto& visit) const {
    const std::regex expression(pattern);
    std::for_each(std::sregex_iterator(code_.begin(), code_.end(), expression),
                  std::sregex_iterator(), visit);
  }

  // On one line, with single spaces.
  std::string text_between(std::size_t start, std::size_t end) const {
    return std::regex_replace(std::string(trim(code_.substr(start, end - start))),
                              std::regex(R"(\s+)"), " ");
  }

  // Goes one way from `at` until the expression there ends, passing over what is in brackets.
  std::size_t edge_of_expression(std::size_t at, int direction, std::string_view separators) const {
    const std::string_view opening = direction > 0 ? "([{" : ")]";
    const std::string_view closing = direction > 0 ? ")]}" : "([{";
    int depth = 0;
    for (; at > 0 && at < code_.size(); at += direction) {
      const char letter = code_[at];
      const bool is_scope = letter == ':' && (code_[at - 1] == ':' || code_[at + 1] == ':');
      // Going backwards, only braces that follow a name are an initializer's.
      const bool opens = opening.find(letter) != std::string_view::npos ||
                         (direction < 0 && letter == '}' && std::isspace(code_[at - 1]) == 0);
      depth += opens ? 1 : closing.find(letter) != std::string_view::npos ? -1 : 0;
      if (depth < 0 ||
          (depth == 0 && !is_scope && separators.find(letter) != std::string_view::npos))
        break;
    }
    return direction > 0 ? at : at + 1;
  }

  void add(std::size_t start, std::size_t end, const std::string& replacement,
           std::string description) {
    if (const int count = ++seen_[description]; count > 1)
      description += fmt::format(" ({})", count);
    const auto line = std::count(source_.begin(), source_.begin() + start, '\n') + 1;
    edits_.push_back({static_cast<int>(line), std::move(description),
                      std::string(source_).replace(start, end - start, replacement)});
  }

  void drop_barriers() {
    for_each_match(R"(\b(__syncthreads|__syncwarp|__threadfence\w*|cuda\w+Synchronize)\([^()]*\))",
                   [&](const std::smatch& call) {
                     const bool on_host = call.str().starts_with("cuda");
                     add(call.position(), call.position() + call.length(),
                         on_host ? "cudaSuccess" : "", fmt::format("drop `{}`", call.str()));
                   });
  }

  void edit_comparisons() {
    for_each_match(kComparison, [&](const std::smatch& sign) {
      constexpr std::string_view kSeparators = "?:;,&|=";
      const std::size_t at = sign.position();
      std::size_t start = edge_of_expression(at, -1, kSeparators);
      const std::size_t end = edge_of_expression(at + sign.length(), 1, kSeparators);
      start = code_.find_first_not_of(" \t\r\n", start);
      if (code_.compare(start, 7, "return ") == 0) start += 7;
      const std::string test = text_between(start, end);
      if (trim(sign.str()) == "<")
        add(at + 1, at + 2, "<=", fmt::format("< becomes <= in `{}`", test));
      // A loop with no test would only hang.
      if (code_[end] == ';') return;
      const bool leaves = std::regex_search(code_.substr(end, 16),
                                            std::regex(R"(^\)\s*\{?\s*(return|break|continue))"));
      add(start, end, leaves ? "false" : "true", fmt::format("drop the test `{}`", test));
    });
  }

  void narrow_indices() {
    for_each_match(fmt::format(R"((constexpr\s+)?\b({})\s+(\w+)\s*=)", kSize),
                   [&](const std::smatch& variable) {
                     if (variable[1].matched) return;
                     add(variable.position(2), variable.position(2) + variable.length(2), "int",
                         fmt::format("`{}` becomes an int", variable.str(3)));
                   });
    for_each_match(
        fmt::format(R"(\b({0})\{{[^{{}}]*\}}\s*\*|\(({0})\)\s*\w|static_cast<({0})>)", kSize),
        [&](const std::smatch& cast) {
          const int type = cast[1].matched ? 1 : cast[2].matched ? 2 : 3;
          const std::size_t end = edge_of_expression(cast.position(), 1, "+-?:;,");
          add(cast.position(type), cast.position(type) + cast.length(type), "unsigned",
              fmt::format("`{}` has 32 bits", text_between(cast.position(), end)));
        });
  }

  void cap_grids() {
    for_each_match("<<<", [&](const std::smatch& launch) {
      const std::size_t start = launch.position() + launch.length();
      const std::size_t end = edge_of_expression(start, 1, ",");
      const std::string grid = text_between(start, end);
      if (grid.find_first_not_of("0123456789") == std::string::npos) return;
      for (const char* cap : {"1024", "65535"}) {
        add(start, end,
            fmt::format(
                "[](dim3 all) {{ return dim3(min(all.x, {0}U), min(all.y, {0}U), all.z); }}({1})",
                cap, grid),
            fmt::format("cap the grid `{}` at {} blocks", grid, cap));
      }
    });
  }

  // In functions that are neither kernels nor templates, which are those that the grader can call.
  void skip_large_work() {
    for_each_match(R"(\n([\w:*]+)\s+(\w+)\(([^(){};]*)\)\s*\{)", [&](const std::smatch& function) {
      const std::string parameters = function.str(3);
      std::smatch size;
      if (!std::regex_search(parameters, size, std::regex(fmt::format(R"((?:{})\s+(\w+))", kSize))))
        return;
      const std::size_t body = function.position() + function.length();
      for (const char* most : {"4000", "1000000", "30000000", "400000000", "3000000000"}) {
        add(body, body, fmt::format(" if ({0} > {1}) {0} = {1};", size.str(1), most),
            fmt::format("{} skips the work above {} = {}", function.str(2), size.str(1), most));
      }
    });
  }

  std::string source_;
  std::string code_;
  std::map<std::string, int> seen_;
  std::vector<SourceEdit> edits_;
};

}  // namespace

std::vector<SourceEdit> mechanical_edits(const std::string& source) {
  return Editor(source).all_edits();
}

}  // namespace warplab
