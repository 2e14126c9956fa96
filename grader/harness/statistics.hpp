// Robust summaries of repeated timings.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace warplab {

struct Samples {
  std::vector<double> values;

  double median() const {
    std::vector<double> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    return (sorted.at((sorted.size() - 1) / 2) + sorted.at(sorted.size() / 2)) / 2;
  }

  // The median absolute deviation, as a share of the median.
  double spread() const {
    const double middle = median();
    Samples deviations;
    for (const double value : values) deviations.values.push_back(std::abs(value - middle));
    return deviations.median() / middle;
  }

  // The median's standard error, as a share of it, were the noise normal.
  double uncertainty() const { return 1.858 * spread() / std::sqrt(values.size()); }
};

}  // namespace warplab
