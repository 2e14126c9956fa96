#include "grading/definitions.hpp"

#include "grading/sources.hpp"
#include "support/source_tokens.hpp"

namespace warplab {
namespace {

// Names outside any function or class that a list in parentheses follows, and then `ending`.
std::set<std::string> functions_followed_by(std::string_view ending, const std::string& source) {
  const std::vector<Token> tokens = tokens_of(source);
  const auto text = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
  std::set<std::string> names;
  std::string name;
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& token = tokens[at].text;
    const bool opens_scope =
        text(at - 1) == "namespace" || text(at - 2) == "namespace" || text(at - 2) == "extern";
    if (token == "(" && depth == 0) name = text(at - 1);
    if (token == "(" || (token == "{" && !opens_scope)) ++depth;
    if ((token == ")" || token == "}") && depth > 0) --depth;
    if (token == ")" && depth == 0 && text(at + 1) == ending) names.insert(name);
  }
  return names;
}

}  // namespace

TaskFunctions::TaskFunctions(const Course& course) {
  for (const auto& [lab, task] : course.select("")) {
    const std::set<std::string> declared =
        functions_followed_by(";", source_text(lab->folder / lab->interface_name()));
    const fs::path skeleton = lab->folder / task->file_name();
    if (!fs::exists(skeleton)) continue;
    for (const std::string& name : functions_followed_by("{", source_text(skeleton))) {
      if (declared.contains(name)) tasks_.emplace(name, task);
    }
  }
}

std::set<const Task*> TaskFunctions::answered_by(const std::string& source) const {
  std::set<const Task*> answered;
  for (const std::string& name : functions_followed_by("{", source)) {
    for (auto [at, end] = tasks_.equal_range(name); at != end; ++at) answered.insert(at->second);
  }
  return answered;
}

}  // namespace warplab
