// warplab calibrate: measures the card that is present, and writes its model.
#include <fmt/core.h>

#include <memory>

#include "cli/chosen_course.hpp"
#include "cli/command.hpp"
#include "estimate/card.hpp"
#include "standalone/program.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

int calibrate(const fs::path& wanted) {
  const fs::path labs = chosen_course_root() / "labs";
  const fs::path file = wanted.empty() ? labs / "card.toml" : wanted;
  const fs::path source = installation().course_root / "grader/estimate/calibration/calibrate.cu";
  if (!fs::exists(source))
    throw std::runtime_error("`calibrate` needs a checkout of the whole course");
  Backend backend = choose_backend("gpu");
  backend.cards.resize(1);
  const Card& card = backend.cards.front();
  if (card.architecture < backend.architecture) {
    throw std::runtime_error("the " + card.name +
                             " is too old to model: that needs compute capability 8.0");
  }
  fmt::print(stderr, "Measuring the {}. Nothing else should use it meanwhile.\n", card.name);
  const Program program({source}, backend, {.standard = "c++20"});
  if (!program.is_built())
    throw std::runtime_error("the measurements do not compile:\n" + program.messages());
  Command command = program.command({});
  command.environment["CUDA_VISIBLE_DEVICES"] = card.uuid;
  const Outcome outcome = run_process(command);
  if (!outcome.succeeded()) throw std::runtime_error("the measurements failed. " + outcome.errors);
  try {
    estimate::parse_card(outcome.output, "the new model");
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}. Is another program using the card?", error.what()));
  }
  write_file(file, outcome.output);
  fmt::print(
      "Wrote {}.\nTo estimate for this card, keep that file in labs/ and put this in "
      "labs/course.toml:\n  card = \"{}\"\n",
      file.string(), file.filename().string());
  return 0;
}

}  // namespace

Subcommand calibrate_command() {
  const auto file = std::make_shared<std::string>();
  return {"calibrate",
          "Measure this machine's GPU, so that estimates can follow it",
          {{"FILE", "Where its model goes, if not to labs/card.toml", file.get()}},
          [file] { return calibrate(*file); }};
}

}  // namespace warplab
