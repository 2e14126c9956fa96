// The warplab command: parses arguments and hands over to a subcommand.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "cli/command.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr int kCouldNotDoTheJob = 2;

void declare(CLI::App& parent, const Subcommand& command, const Subcommand*& chosen) {
  CLI::App* app = parent.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) {
    CLI::Option* added = std::visit(
        [&]<class T>(T* target) {
          if constexpr (std::is_same_v<T, bool>) {
            return app->add_flag(option.name, *target, option.help);
          } else {
            return app->add_option(option.name, *target, option.help);
          }
        },
        option.target);
    added->required(option.required);
    // An option takes one word, so that what follows it can be a positional argument.
    if (option.name.starts_with('-')) added->allow_extra_args(false);
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
    if (!option.excludes.empty()) added->excludes(option.excludes);
  }
  for (const Subcommand& inner : command.subcommands) declare(*app, inner, chosen);
  if (command.run) {
    app->callback([&] { chosen = &command; });
  } else {
    app->require_subcommand(1);
  }
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Warplab: a CUDA lab course and its grader, with or without a GPU.", "warplab");
  app.set_version_flag("--version", installation().version);
  app.require_subcommand(0, 1);
  const std::vector<Subcommand> commands = all_commands();
  const Subcommand* chosen = nullptr;
  std::vector<std::string> names;
  for (const Subcommand& command : commands) {
    declare(app, command, chosen);
    names.push_back(command.name);
  }
  if (argc > 1 && argv[1][0] != '-' && std::count(names.begin(), names.end(), argv[1]) == 0) {
    throw std::runtime_error("there is no command '" + std::string(argv[1]) + "'." +
                             suggestion(argv[1], names) + " The commands are " + join(names, ", ") +
                             ".");
  }
  for (const Subcommand& command : commands) {
    if (argc < 2 || command.name != argv[1] || command.after_dashes == nullptr) continue;
    char** dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) command.after_dashes->assign(dashes + 1, argv + argc);
    argc = static_cast<int>(dashes - argv);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCouldNotDoTheJob;
  }
  if (chosen != nullptr) return chosen->run();
  std::fputs(app.help().c_str(), stdout);
  return 0;
}

}  // namespace

}  // namespace warplab

int main(int argc, char** argv) {
  try {
    return warplab::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "warplab: %s\n", error.what());
    return warplab::kCouldNotDoTheJob;
  }
}
