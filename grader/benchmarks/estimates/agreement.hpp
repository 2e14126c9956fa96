// How well estimated times match a card's.
#pragma once

#include "benchmarks/estimates/versions.hpp"

namespace warplab {

class Agreement {
 public:
  void add(const Version& version, const std::vector<Timing>& measured,
           const std::vector<Timing>& estimated);

  // Nine in ten are in the card's tier, and none is two away.
  bool is_good_enough() const;

  std::string table() const;

 private:
  int versions_ = 0;
  int agreeing_ = 0;
  int furthest_ = 0;
  std::vector<double> error_factors_;
  std::string rows_;
};

}  // namespace warplab
