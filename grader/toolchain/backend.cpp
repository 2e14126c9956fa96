#include "toolchain/backend.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <stdexcept>

#include "toolchain/installation.hpp"

namespace warplab {
namespace {

// The driver is loaded by hand, since most machines have none to link against.
template <class... Arguments>
void call_driver(void* driver, const char* function, Arguments... arguments) {
  const auto address = reinterpret_cast<int (*)(Arguments...)>(::dlsym(driver, function));
  if (address == nullptr) throw std::runtime_error("the NVIDIA driver is too old");
  constexpr int kNoDevice = 100;
  const int status = address(arguments...);
  if (status == kNoDevice) throw std::runtime_error("the NVIDIA driver sees no card");
  if (status != 0) {
    throw std::runtime_error(fmt::format("the NVIDIA driver's {} gave error {}", function, status));
  }
}

Card describe_card(void* driver, int index) {
  constexpr int kMajorAttribute = 75;
  constexpr int kMinorAttribute = 76;
  int device = 0;
  int major = 0;
  int minor = 0;
  std::array<char, 256> name{};
  std::array<unsigned char, 16> uuid{};
  call_driver(driver, "cuDeviceGet", &device, index);
  call_driver(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
  call_driver(driver, "cuDeviceGetAttribute", &major, kMajorAttribute, device);
  call_driver(driver, "cuDeviceGetAttribute", &minor, kMinorAttribute, device);
  // For a MIG slice, the older call gives the whole card's.
  std::array<unsigned char, 16> whole_card{};
  call_driver(driver, "cuDeviceGetUuid", whole_card.data(), device);
  call_driver(driver, "cuDeviceGetUuid_v2", uuid.data(), device);
  const bool slice = uuid != whole_card || std::strstr(name.data(), " MIG ") != nullptr;
  Card card{.name = name.data(), .uuid = slice ? "MIG" : "GPU", .architecture = major * 10 + minor};
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) card.uuid += '-';
    card.uuid += fmt::format("{:02x}", uuid[i]);
  }
  return card;
}

void list_cards(CardSurvey& survey) {
  // Never closed: the driver starts threads of its own.
  void* driver = ::dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) throw std::runtime_error("no NVIDIA driver is installed");
  const Installation& tools = installation();
  call_driver(driver, "cuDriverGetVersion", &survey.driver_version);
  if (survey.driver_version / 1000 < std::stoi(tools.toolkit_version)) {
    throw std::runtime_error(fmt::format("the driver runs CUDA up to {}.{}, and the toolkit is {}",
                                         survey.driver_version / 1000,
                                         survey.driver_version % 1000 / 10, tools.toolkit_version));
  }
  int count = 0;
  call_driver(driver, "cuInit", 0U);
  call_driver(driver, "cuDeviceGetCount", &count);
  survey.problem = "the NVIDIA driver sees no card";
  for (int index = 0; index < count; ++index) {
    const Card card = describe_card(driver, index);
    if (card.architecture >= tools.architectures.front()) {
      survey.cards.push_back(card);
    } else {
      survey.problem = fmt::format("CUDA {} cannot compile for the {} (sm_{})",
                                   tools.toolkit_version, card.name, card.architecture);
    }
  }
  if (!survey.cards.empty()) survey.problem.clear();
}

std::set<int> targets_for(const std::vector<Card>& cards) {
  const std::string& chosen = installation().architecture;
  if (!cards.empty() && chosen != "auto") return {std::stoi(chosen.substr(3))};
  std::set<int> targets;
  for (const Card& card : cards) targets.insert(card.architecture);
  return targets;
}

}  // namespace

CardSurvey survey_cards() {
  CardSurvey survey;
  try {
    list_cards(survey);
  } catch (const std::runtime_error& error) {
    survey.cards.clear();
    survey.problem = error.what();
  }
  return survey;
}

std::string Backend::description() const {
  if (is_gpu()) return fmt::format("gpu ({})", cards.front().name);
  return reason.empty() ? name() : fmt::format("emulator ({})", reason);
}

int Backend::ptx_architecture() const {
  const std::set<int> targets = targets_for(cards);
  return targets.empty() ? architecture : std::min(architecture, *targets.begin());
}

std::vector<std::string> Backend::architecture_flags() const {
  const Installation& tools = installation();
  const int ptx = ptx_architecture();
  std::vector<std::string> flags{fmt::format("-gencode=arch=compute_{0},code=compute_{0}", ptx)};
  for (const int target : targets_for(cards)) {
    // For a card newer than the toolkit, the driver compiles the PTX.
    if (std::count(tools.architectures.begin(), tools.architectures.end(), target) == 0) continue;
    flags.push_back(fmt::format("-gencode=arch=compute_{},code=sm_{}", ptx, target));
  }
  return flags;
}

Backend choose_backend(const std::string& wanted) {
  if (wanted == "emulator") return {};
  const CardSurvey survey = survey_cards();
  if (wanted == "gpu" && survey.cards.empty()) {
    throw std::runtime_error("there is no usable GPU: " + survey.problem +
                             ". --backend emulator needs none.");
  }
  return {.cards = survey.cards, .reason = survey.problem};
}

}  // namespace warplab
