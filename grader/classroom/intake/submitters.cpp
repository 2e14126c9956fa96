#include "classroom/intake/submitters.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "classroom/intake/inventory.hpp"
#include "classroom/intake/names.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string text_under(const YAML::Node& node, const char* key) {
  const YAML::Node value = node[key];
  return value.IsDefined() && value.IsScalar() ? composed(trim(value.Scalar())) : "";
}

}  // namespace

Submitters read_submitters(const fs::path& metadata) {
  Submitters submitters;
  try {
    for (const auto& submission : YAML::Load(from_utf16(read_file(metadata)))) {
      const std::string folder = submission.first.Scalar();
      for (const YAML::Node& person : submission.second[":submitters"]) {
        const std::string id = text_under(person, ":sid");
        const std::string email = text_under(person, ":email");
        submitters[folder].push_back({.name = text_under(person, ":name"),
                                      .lms = "gradescope",
                                      .id = id.empty() ? email : id,
                                      .email = email,
                                      .team = folder,
                                      .submitted = text_under(submission.second, ":created_at")});
      }
    }
  } catch (const YAML::Exception& error) {
    throw std::runtime_error(fmt::format("{} is damaged: {}", kGradescopeList, error.what()));
  }
  return submitters;
}

}  // namespace warplab
