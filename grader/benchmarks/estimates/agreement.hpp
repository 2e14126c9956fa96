// How well estimated times match a card's.
#pragma once

#include "benchmarks/estimates/versions.hpp"

namespace warplab {

class Agreement {
 public:
  void add(const Version& version, const std::vector<Timing>& measured,
           const std::vector<Timing>& estimated);
  void add_kernel(const std::string& name, double measured, double estimated);

  // Of the versions, that share get the card's points, 90% its times within 25%, and none is off by
  // 2×. Of the kernels, 80% are within 30%.
  bool meets_targets(int percent_with_same_points = 95) const;

  std::string table() const;

 private:
  int versions_ = 0;
  int with_same_points_ = 0;
  int close_versions_ = 0;
  double worst_factor_ = 1;
  int kernels_ = 0;
  int close_kernels_ = 0;
  std::string rows_;
};

}  // namespace warplab
