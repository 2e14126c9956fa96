#pragma once

#include <cmath>
#include <string>

#include "../conformance/common.cuh"

// Ends the program unless `got` is wanted(i) at each place i.
template <class T, class Wanted>
void expect(const char* what, const std::vector<T>& got, Wanted wanted, double tolerance = 0) {
  for (size_t i = 0; i < got.size(); ++i) {
    if (std::abs(double(got[i]) - double(wanted(int(i)))) <= tolerance) continue;
    std::printf("%s: element %zu is %g, not %g\n", what, i, double(got[i]), double(wanted(int(i))));
    std::exit(1);
  }
}
