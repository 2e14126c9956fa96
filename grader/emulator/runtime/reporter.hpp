// Appends what the emulator saw to the trace, and keeps the API errors that nobody has looked at.
#pragma once

#include <driver_types.h>

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "emulator/runtime/api_failure.hpp"
#include "emulator/runtime/host_sites.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

class Reporter {
 public:
  explicit Reporter(HostSites& sites);

  // Each of these counts once for a place, however often a loop repeats it.
  void report(Finding finding);
  void report(const Unsupported& unsupported);
  // Gives the finding the site's line. What the grading worker does itself, at site 0, is dropped.
  void report_at(HostSite site, Finding finding);
  void report(const KernelRun& kernel);
  void report(const Estimate& estimate);

  // A failed call becomes a finding at `flush`, unless the program used the returned status or has
  // since asked for that error.
  void note_failure(HostSite site, const char* call, const ApiFailure& failure);
  void forgive(HostSite site, cudaError_t status) { unseen_failures_.erase({site, status}); }
  void note_seen(cudaError_t status);

  // What is found from now on may only come of that, and becomes a doubt. An overflow stays what
  // it is, since it needs no value from memory.
  void note_work_left_out() { work_left_out_ = true; }

  ApiCounts& counts() { return counts_; }
  void flush();

 private:
  struct Failure {
    const char* call;
    std::string cause;
    bool is_mistake_anyway;
  };

  void append(const std::string& event) const;

  HostSites& sites_;
  int trace_fd_ = -1;
  bool work_left_out_ = false;
  ApiCounts counts_;
  std::set<std::tuple<std::string, SourceLine, SourceLine>> reported_;
  std::map<std::pair<HostSite, cudaError_t>, Failure> unseen_failures_;
};

}  // namespace warplab::emulator
