// A subcommand described as data, so that only main.cpp pays for compiling the argument parser.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warplab {

struct Option {
  std::string name;  // "--seed", or "LAB" for a positional argument
  std::string help;
  // A bool is a flag. The variable must outlive the command: keep it in what `run` captures.
  std::variant<bool*, int*, std::optional<std::uint64_t>*, std::string*, std::vector<std::string>*>
      target;
  bool required = false;
  std::vector<std::string> choices;
  std::string excludes;  // the name of an earlier option
};

struct Subcommand {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<int()> run;  // gives the exit status; an exception is reported, with status 2
  std::vector<Subcommand> subcommands;               // instead of `run`
  std::vector<std::string>* after_dashes = nullptr;  // gets the words after --
};

// --backend, whose default comes from the build's gpu_backend option.
Option backend_option(std::string* backend);

// Each is defined in NAME_command.cpp, and listed in commands.cpp.
Subcommand list_command();
Subcommand check_command();
Subcommand watch_command();
Subcommand hint_command();
Subcommand reset_command();
Subcommand submit_command();
Subcommand doctor_command();
Subcommand handout_command();
Subcommand grade_command();
Subcommand replay_command();
Subcommand export_command();
Subcommand autograde_command();
Subcommand calibrate_command();
Subcommand run_command();
Subcommand new_command();
Subcommand tiers_command();
Subcommand validate_command();
Subcommand test_command();
Subcommand bench_command();
std::vector<Subcommand> all_commands();

}  // namespace warplab
