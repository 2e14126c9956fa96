// Words what the executor could not carry out.
#pragma once

#include "emulator/observers/finding_log.hpp"

namespace warplab::emulator {

class Problems {
 public:
  explicit Problems(FindingLog& log) : log_(log) {}

  void on(const LaunchStarted&) { log_.clear(); }
  void on(const Problem& problem);

 private:
  // In address_problems.cpp.
  void report_stray(Warp& warp, const Instruction& instruction, unsigned lane, Address address);
  void report_misaligned(Warp& warp, const Instruction& instruction, unsigned lane,
                         Address address);
  void report_bad_free(Warp& warp, const Instruction& instruction, unsigned lane, Address address);
  void report_overflow(const Problem& problem);

  FindingLog& log_;
};

}  // namespace warplab::emulator
