// Gives each launch the time that the emulated card would take.
#pragma once

#include <functional>
#include <map>

#include "emulator/launch/gpu.hpp"
#include "emulator/observers/path_recorder.hpp"

namespace warplab::emulator {

class Estimator {
 public:
  // The assembler is run when a kernel is first asked about.
  const estimate::MachineCode& machine_code(const Kernel& kernel);

  // `run` does the launch, with a Recording unless that is null.
  LaunchResult run_and_estimate(const Kernel& kernel, const Program& program, const Launch& launch,
                                const std::function<LaunchResult(const Recording*)>& run);

  estimate::SecondLevel& cache() { return cache_; }
  // Empties the caches, those of code too.
  void cool();

 private:
  struct Prepared {
    std::vector<std::uint32_t> statement_of_site;
    bool reads_clock = false;
    std::optional<estimate::MachineProgram> machine_program;
  };
  // Of many launches with one shape, most are taken to be like the last one that was recorded.
  struct Last {
    std::uint64_t launches = 0;
    bool must_record = true;
    Counts counts;
    double work = 0;
    estimate::KernelTime time;
  };
  using Key = std::tuple<std::uint32_t, std::array<std::uint32_t, 3>, std::array<std::uint32_t, 3>,
                         std::uint32_t>;

  const Prepared& prepare(const Kernel& kernel, const Program& program);

  estimate::Assembler assembler_;
  std::map<std::uint32_t, estimate::MachineCode> machine_code_;  // by Kernel::id
  std::map<std::uint32_t, Prepared> prepared_;                   // likewise
  std::set<std::uint32_t> warm_;                                 // likewise
  std::map<Key, Last> last_;
  estimate::SecondLevel cache_;
};

}  // namespace warplab::emulator
