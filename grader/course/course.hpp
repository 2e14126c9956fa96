// The labs as their lab.toml files describe them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"
#include "trace/topics.hpp"

namespace warplab {

// Of the files of a course, as course.toml states it. One that does not has version 1.
inline constexpr int kCourseVersion = 2;

// Points for being fast enough on one workload. Exactly one of `speedup` and `share` is set.
struct Tier {
  std::string workload;  // as the task's checks name it; empty for their first
  double speedup = 0;    // over the baseline
  double share = 0;      // of the card's limit, from 0 to 1
  int points = 0;
  int line = 0;  // in lab.toml
};

// A share of a task's points for correctness. The first part has all cases that no other names,
// and the others count only once it passes.
struct Part {
  std::string name;
  int points = 0;
  int line = 0;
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
  int line = 0;
  bool is_scaled = false;  // course.toml has changed its points

  std::string file_name() const { return name + ".cu"; }
  int max_points() const;
};

// The card that estimates are for.
struct CardModel {
  std::string name;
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

  // Of the course that it comes from, which is Warplab's own for a lab that was taken.
  fs::path course_root() const { return folder.parent_path().parent_path(); }
  fs::path skeletons() const { return course_root() / "labs"; }
  fs::path solutions() const { return course_root() / "solutions"; }  // laid out like labs/
  fs::path checks() const { return course_root() / "grader/checks" / name; }
  fs::path hidden_checks() const { return solutions() / name / "hidden"; }
  // "labs/05_reduction/lab.toml:7", from the working folder.
  std::string place(int line) const;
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

// The course.toml of a handout that has those tasks' labs as its own.
std::string course_file_text(const std::vector<Selection>& selections);

// From `start` upwards. A folder with nothing but copies of Warplab's own labs is no course.
std::optional<fs::path> nearest_course(const fs::path& start);
bool is_handout(const fs::path& root);

}  // namespace warplab
