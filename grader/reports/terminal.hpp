// Writing to a terminal, a pipe or a log.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "grading/result.hpp"

namespace warplab {

enum class Ink : std::uint8_t { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33 };

struct TextStyle {
  bool color = false;
  std::string work;  // the folder that a result's paths are relative to
  // Lines are quoted from these alone; without them, from the files on disk.
  const std::vector<SourceFile>* sources = nullptr;

  std::string paint(Ink ink, std::string_view text) const;
};

// Only for a terminal, and not under NO_COLOR.
bool wants_color(int descriptor);

// One line in which a program's own text cannot move the cursor or recolour the terminal.
std::string printable(std::string_view text);

// At most `bytes` of the text, cut between characters, and " ..." if there was more.
std::string shortened(std::string_view text, std::size_t bytes);

// Broken at spaces into lines of 80 columns, all but the first indented.
std::string wrapped(std::string_view text, std::size_t indent);

// A count of finished jobs on stderr, erased at the end. Only on a terminal.
class Progress {
 public:
  Progress(std::string activity, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Starts the job, or says which step it has come to.
  void show(const std::string& job, const std::string& step = "");
  void finish(const std::string& job);
  // Lines that stay, in a log too.
  void say(const std::string& text);

 private:
  void draw() const;

  std::string activity_;
  std::size_t total_;
  std::size_t finished_ = 0;
  std::map<std::string, std::string> running_;  // each job's step
  std::mutex mutex_;
};

}  // namespace warplab
