#include "classroom/run/likeness.hpp"

#include <fmt/core.h>

#include <map>

#include "support/source_tokens.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// CUDA's and the library's names, numbers, and members such as the x of threadIdx.x.
bool is_fixed(const std::string& token, const std::string& before) {
  return std::isdigit(static_cast<unsigned char>(token[0])) != 0 || token.starts_with("__") ||
         token.starts_with("cuda") || token.ends_with("Idx") || token.ends_with("Dim") ||
         before == "." || before == ":";
}

}  // namespace

std::string shape_of(const std::string& source) {
  std::string shape;
  std::string before;
  std::map<std::string, std::size_t> numbers;
  int depth = 0;
  for (const Token& token : tokens_of(source)) {
    const bool chosen = token.is_name() && !is_fixed(token.text, before);
    shape += chosen ? fmt::format("${} ", numbers.emplace(token.text, numbers.size()).first->second)
                    : token.text + " ";
    before = token.text;
    if (token.text == "{") ++depth;
    // Two functions' variables of one name need not get the same new one.
    if (token.text == "}" && --depth == 0) numbers.clear();
  }
  return short_hash(shape);
}

void point_out_likenesses(const ClassRecord& record, std::vector<Standing>& standings) {
  constexpr std::size_t kMostNamed = 3;
  for (std::size_t i = 0; i < record.tasks.size(); ++i) {
    std::map<std::string, std::vector<Standing*>> by_shape;
    for (Standing& standing : standings) by_shape[standing.tasks[i].shape].push_back(&standing);
    by_shape.erase("");
    for (const auto& [shape, alike] : by_shape) {
      std::map<std::string, std::size_t> team_sizes;
      for (const Standing* standing : alike) ++team_sizes[standing->student->identity.team];
      for (Standing* standing : alike) {
        const std::string& team = standing->student->identity.team;
        std::vector<std::string> others;
        for (const Standing* other : alike) {
          if (others.size() == kMostNamed) break;
          if (other == standing || (!team.empty() && other->student->identity.team == team))
            continue;
          others.push_back(other->student->identity.name);
        }
        const std::size_t more =
            alike.size() - (team.empty() ? 1 : team_sizes[team]) - others.size();
        if (more > 0) others.push_back(fmt::format("{} more", more));
        if (shape == record.tasks[i].solution_shape) others = {"the reference solution"};
        if (others.empty()) continue;
        standing->likenesses.push_back(record.tasks[i].name + ": same code as " +
                                       join(others, ", "));
      }
    }
  }
}

}  // namespace warplab
