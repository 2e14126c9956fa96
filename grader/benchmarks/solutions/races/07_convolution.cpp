#include "trials.hpp"

CHECK_CASE(convolve, beside_its_baseline) {
  for (const std::size_t side : {512, 4096, 4099, 8192})
    time_trial(device, "baseline", side * side, square_picture);
}
