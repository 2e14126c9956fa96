// warplab doctor: what this machine has, and the remedy for what it lacks.
#include <fmt/core.h>

#include <functional>

#include "classroom/sandbox/sandbox.hpp"
#include "cli/student_loop.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

enum class Health : std::uint8_t { kGood, kLimited, kBroken };

struct Diagnosis {
  Health health = Health::kGood;
  std::string finding;
  std::string remedy;
};

std::string first_line_with(const std::string& text, std::string_view word) {
  for (const std::string_view line : split_lines(text)) {
    if (line.find(word) != std::string_view::npos) return std::string(trim(line));
  }
  return std::string(trim(text));
}

std::string rebuild_remedy() {
  return installation().is_installed() ? "build and install Warplab again"
                                       : "remove the build folder and run ./warplab again";
}

Diagnosis examine_toolkit() {
  const Installation& tools = installation();
  const std::string said = run_process({{tools.nvcc, "--version"}}).output;
  if (said.find("release " + tools.toolkit_version) == std::string::npos) {
    return {Health::kBroken,
            fmt::format("{} is no longer CUDA {}", tools.nvcc.string(), tools.toolkit_version),
            "The toolkit has changed: " + rebuild_remedy() + "."};
  }
  return {Health::kGood, fmt::format("CUDA {}, {}", tools.toolkit_version, tools.nvcc.string())};
}

Diagnosis examine_host_compiler() {
  const fs::path& compiler = installation().host_compiler;
  const std::string version = first_line_with(run_process({{compiler, "--version"}}).output, "");
  const TemporaryFolder folder;
  write_scratch_file(folder.path() / "probe.cu", "__global__ void probe() {}\n");
  Command nvcc = Compiler({}, {}).command();
  nvcc.arguments.insert(nvcc.arguments.end(), {"-c", "probe.cu"});
  nvcc.directory = folder.path();
  const Outcome outcome = run_process(nvcc);
  if (outcome.succeeded()) return {Health::kGood, version + ", which nvcc accepts"};
  return {
      Health::kBroken, version + ": " + first_line_with(outcome.errors, "error"),
      "Install a g++ that this toolkit supports, such as g++-12, then " + rebuild_remedy() + "."};
}

Diagnosis examine_driver(const CardSurvey& survey) {
  if (survey.driver_version == 0) {
    return {Health::kLimited, "none",
            "Only a card needs one. With an NVIDIA card, install its driver; under WSL 2, on "
            "Windows; for a container, start it with --gpus all."};
  }
  const int major = survey.driver_version / 1000;
  const std::string runs =
      fmt::format("runs CUDA up to {}.{}", major, survey.driver_version % 1000 / 10);
  if (major >= std::stoi(installation().toolkit_version)) return {Health::kGood, runs};
  return {Health::kLimited, runs + ", which is older than the toolkit",
          fmt::format("To use the card, update the driver. Or put the nvcc of a CUDA {} toolkit "
                      "first in PATH (Warplab needs 12 or later), then {}.",
                      major, rebuild_remedy())};
}

Diagnosis examine_cards(const CardSurvey& survey) {
  if (survey.cards.empty()) {
    return {Health::kLimited, survey.problem,
            "Every lab works without one: kernels run on the emulator, and speed is estimated."};
  }
  std::vector<std::string> names;
  names.reserve(survey.cards.size());
  for (const Card& card : survey.cards) {
    names.push_back(fmt::format("{} (sm_{})", card.name, card.architecture));
  }
  return {Health::kGood, join(names, ", ") + "; speed is measured"};
}

Diagnosis examine_programs() {
  const Installation& tools = installation();
  for (const fs::path& part : {tools.worker, tools.checks, tools.emulator_library,
                               tools.thin_runtime, tools.host_program}) {
    if (fs::exists(part)) continue;
    return {Health::kBroken, part.string() + " is missing",
            "To mend it, " + rebuild_remedy() + "."};
  }
  const TemporaryFolder proof_of_writing(default_cache_folder());
  return {Health::kGood, "emulator and checks built; cache in " + default_cache_folder().string()};
}

Diagnosis examine_sandbox() {
  try {
    bubblewrap_sandbox({});
    return {Health::kGood, "bubblewrap works"};
  } catch (const std::exception& error) {
    return {Health::kLimited, "none; only grading a class needs one", error.what()};
  }
}

int doctor() {
  const CardSurvey survey = survey_cards();
  const std::vector<std::pair<const char*, std::function<Diagnosis()>>> examinations{
      {"Toolkit", examine_toolkit},
      {"Compiler", examine_host_compiler},
      {"Driver", [&] { return examine_driver(survey); }},
      {"Card", [&] { return examine_cards(survey); }},
      {"Grader", examine_programs},
      {"Sandbox", examine_sandbox}};
  const TextStyle style = output_style({});
  bool is_ready = true;
  for (const auto& [part, examine] : examinations) {
    Diagnosis diagnosis;
    try {
      diagnosis = examine();
    } catch (const std::exception& error) {
      diagnosis = {Health::kBroken, error.what(), "If it has moved, " + rebuild_remedy() + "."};
    }
    is_ready = is_ready && diagnosis.health != Health::kBroken;
    const std::string mark = diagnosis.health == Health::kGood      ? style.paint(Ink::kGreen, "✓")
                             : diagnosis.health == Health::kLimited ? style.paint(Ink::kYellow, "-")
                                                                    : style.paint(Ink::kRed, "✗");
    fmt::print("{} {:<9} {}\n", mark, part, printable(diagnosis.finding));
    if (diagnosis.remedy.empty()) continue;
    fmt::print("{}\n", wrapped(std::string(12, ' ') + printable(diagnosis.remedy), 12));
  }
  fmt::print("\n{}\n", is_ready ? "Ready for the labs." : "Not ready: mend what is marked ✗.");
  return is_ready ? 0 : 2;
}

}  // namespace

Subcommand doctor_command() {
  return {"doctor", "Examine the toolkit, compiler, driver, card and sandbox", {}, doctor};
}

}  // namespace warplab
