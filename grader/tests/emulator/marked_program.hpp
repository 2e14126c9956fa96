// Test programs that say in comments how to build and run them, and what must be found:
//   // link: other.cu        // cases: first second
//   x[i] = 0;  // finds: race          in every case
//   x[i] = 0;  // finds one two: race  when the argument is `one` or `two`
#pragma once

#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "standalone/program.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {

class MarkedProgram {
 public:
  // `name` is relative to grader/tests/emulator.
  explicit MarkedProgram(const std::string& name)
      : file_(installation().course_root / "grader/tests/emulator" / name),
        text_(read_file(file_)),
        program_(files(), Backend{}, {.standard = "c++20"}) {
    EXPECT_TRUE(program_.is_built()) << program_.messages();
  }

  const fs::path& file() const { return file_; }

  // One empty case for a program that takes no argument.
  std::vector<std::string> cases() const {
    const std::vector<std::string> listed = words_after("// cases: ");
    return listed.empty() ? std::vector<std::string>{""} : listed;
  }

  // Checks that exactly the marked findings appear. A race may be marked at either of its lines.
  ProgramRun run(const std::string& which) const {
    ProgramRun run = program_.run(std::vector<std::string>(which.empty() ? 0 : 1, which), true);
    const std::set<std::pair<int, std::string>> marked = marks(which);
    std::set<std::pair<int, std::string>> found;
    std::string said;
    for (const Finding& finding : run.trace.findings) {
      const bool at_other = finding.kind == "race" && marked.contains({finding.other.line, "race"});
      found.emplace(at_other ? finding.other.line : finding.line, finding.kind.text());
      said += finding.message + '\n';
      EXPECT_EQ(finding.file, fs::canonical(file_)) << finding.message;
      EXPECT_FALSE(finding.cause.empty()) << finding.message;
    }
    for (const Unsupported& missing : run.trace.unsupported) {
      found.emplace(missing.line, "unsupported");
      said += missing.feature + '\n';
    }
    EXPECT_EQ(found, marked) << "in case '" << which << "':\n" << said;
    return run;
  }

 private:
  std::vector<std::string> words_after(std::string_view start) const {
    std::vector<std::string> words;
    for (const std::string_view line : split_lines(text_)) {
      if (!line.starts_with(start)) continue;
      std::istringstream rest{std::string(line.substr(start.size()))};
      for (std::string word; rest >> word;) words.push_back(word);
    }
    return words;
  }

  std::vector<fs::path> files() const {
    std::vector<fs::path> all{file_};
    for (const std::string& name : words_after("// link: "))
      all.push_back(file_.parent_path() / name);
    return all;
  }

  std::set<std::pair<int, std::string>> marks(const std::string& which) const {
    std::set<std::pair<int, std::string>> marked;
    int number = 0;
    for (const std::string_view line : split_lines(text_)) {
      ++number;
      const std::size_t start = line.find("// finds");
      if (start == std::string_view::npos) continue;
      const std::size_t colon = line.find(": ", start);
      const std::string cases = std::string(line.substr(start + 8, colon - start - 8)) + ' ';
      if (cases == " " || cases.contains(' ' + which + ' '))
        marked.emplace(number, line.substr(colon + 2));
    }
    return marked;
  }

  fs::path file_;
  std::string text_;
  Program program_;
};

}  // namespace warplab
