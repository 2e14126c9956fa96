// The labs as their lab.toml files describe them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"
#include "trace/topics.hpp"

namespace warplab {

// Points for being fast enough on one workload. Exactly one of `speedup` and `share` is set.
struct Tier {
  std::string workload;  // as the task's checks name it; empty for their first
  double speedup = 0;    // over the baseline
  double share = 0;      // of the card's limit, from 0 to 1
  int points = 0;
};

// A share of a task's points for correctness. The first part has all cases that no other names,
// and the others count only once it passes.
struct Part {
  std::string name;
  int points = 0;
  std::vector<std::string> cases;
};

struct Hint {
  std::optional<Topic> when;  // none for any
  std::string text;
};

struct Task {
  std::string name;  // the file's stem, and the GoogleTest suite that checks it
  std::string title;
  int points = 0;                    // for correctness
  std::vector<Part> parts;           // empty: all or nothing
  std::vector<std::string> links;    // given files, in the lab's folder, linked as device code
  std::vector<std::string> allowed;  // libraries whose ready-made algorithms it may call
  std::vector<Tier> tiers;           // empty when it is not timed
  std::string skeleton;              // the hash of a skeleton that has given code in it
  std::vector<Hint> hints;           // gentlest first

  std::string file_name() const { return name + ".cu"; }
  int max_points() const;
};

// The card that estimates are for.
struct CardModel {
  std::string text;  // empty for the emulator's own
  fs::path file;     // empty for one that comes with Warplab
};

// `name` is "h200", "h100", or a file from `warplab calibrate`, whose path starts at `folder`.
CardModel load_card_model(const std::string& name, const fs::path& folder);
// The one that a course names.
CardModel card_model_of(const fs::path& course_root);

struct Lab {
  std::string name;  // the folder's: "05_reduction"
  std::string title;
  fs::path folder;
  std::vector<Task> tasks;
  int architecture = 80;  // the course's: code compiles if it does for this compute capability
  CardModel card;         // likewise

  std::string topic() const { return name.substr(name.find('_') + 1); }
  std::string interface_name() const { return topic() + ".cuh"; }
  int max_points() const;
};

// A whole lab, or one task of it.
struct Selection {
  const Lab* lab = nullptr;
  const Task* task = nullptr;
};

struct Course {
  fs::path root;  // holds labs/, grader/ and, for instructors, solutions/
  std::vector<Lab> labs;

  // The tasks that a user means by "5", "05", "reduction", "labs/05_reduction/", "fast_sum" or a
  // task's path; by nothing, all. Throws with a suggestion when there is no such thing.
  std::vector<Selection> select(std::string_view typed) const;
};

// Both throw "file:line: what is wrong" for an unsound lab.toml.
Lab load_lab(const fs::path& folder);
Course load_course(const fs::path& root);

}  // namespace warplab
