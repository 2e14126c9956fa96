// The folder that `grade --out` names. Sources and results are kept under their hashes, so that
// resuming, regrading and sharing the work among machines are all just doing what is not there yet.
#pragma once

#include <optional>

#include "classroom/run/class_record.hpp"
#include "grading/result.hpp"
#include "support/descriptor.hpp"
#include "toolchain/compiler.hpp"

namespace warplab {

// One distinct answer to one task: students who hand in the same bytes share it.
struct DistinctAnswer {
  const GradedTask* task = nullptr;
  std::string sources;
};

class ResultsFolder {
 public:
  explicit ResultsFolder(const fs::path& root) : root_(fs::absolute(root)) {}

  const fs::path& root() const { return root_; }
  fs::path store() const { return root_ / "store"; }
  fs::path grades_file() const { return root_ / "grades.csv"; }
  fs::path ledger_file() const { return root_ / "decisions.json"; }
  fs::path summary_file() const { return root_ / "summary.html"; }

  // Held while the result lives. Throws when another run has it.
  Descriptor lock() const;

  bool has_record() const { return fs::exists(root_ / "class.json"); }
  ClassRecord record() const;
  void save(const ClassRecord& record) const;

  // The first card claimed is the whole class's, and is returned.
  std::string claim_card(const std::string& card) const;

  std::string keep_sources(const std::vector<InputFile>& sources) const;  // gives their hash
  fs::path work(const DistinctAnswer& distinct) const {
    return store() / distinct.sources / "labs";
  }

  // An ungraded result is kept for its explanation, but is not final.
  void keep_result(const DistinctAnswer& distinct, const Conditions& conditions,
                   const TaskResult& result) const;
  bool is_finished(const DistinctAnswer& distinct, const Conditions& conditions) const;

  // Every task, with Status::kUngraded for one that is held or not finished.
  Report report_of(const Student& student, const ClassRecord& record) const;

 private:
  fs::path result_file(const DistinctAnswer& distinct, const Conditions& conditions) const;
  fs::path fault_file(const DistinctAnswer& distinct) const {
    return store() / distinct.sources / "fault.json";
  }

  fs::path root_;
};

std::string hash_sources(const std::vector<InputFile>& sources);

// Fit for a file's name on any system.
std::string plain_file_name(std::string_view text);

// Spares the disk when a rerun changes little.
void write_if_changed(const fs::path& path, std::string_view contents);

}  // namespace warplab
