#include "grading/skeleton.hpp"

#include "support/text.hpp"

namespace warplab {

std::string skeleton_hash(std::string_view source) {
  std::string text(source.substr(source.starts_with("\xef\xbb\xbf") ? 3 : 0));
  std::erase(text, '\r');
  return short_hash(text);
}

std::optional<Todo> todo_if_not_started(const Task& task, std::string_view source) {
  const bool has_given_code = skeleton_hash(source) == task.skeleton;
  const std::vector<std::string_view> lines = split_lines(source);
  std::optional<Todo> first;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::size_t comment = lines[i].find("//");
    const std::string_view code = trim(lines[i].substr(0, comment));
    if (!has_given_code && code.contains(';') && code != "return {};") return std::nullopt;
    const std::size_t todo = lines[i].find("TODO", comment);
    if (first || todo == std::string_view::npos) continue;
    std::string text(lines[i].substr(todo));
    for (std::size_t next = i + 1; next < lines.size() && trim(lines[next]).starts_with("// ");
         ++next) {
      text += trim(lines[next]).substr(2);
    }
    const std::size_t sentence_end = text.find(". ");
    if (sentence_end != std::string::npos) text.resize(sentence_end + 1);
    first = Todo{static_cast<int>(i + 1), text};
  }
  return first;
}

}  // namespace warplab
