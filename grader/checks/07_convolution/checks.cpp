#include "trials.hpp"

CHECK_CASE(convolve, whole_tiles) {
  check_size(device, 128, with_rows(64));
  check_size(device, 512, with_rows(256));
}

CHECK_CASE(convolve, edges_around_a_tile) {
  for (const std::size_t rows : {7, 31, 33, 66}) {
    for (const std::size_t columns : {30, 33, 124, 127, 129, 132})
      check_size(device, columns, with_rows(rows));
  }
}

CHECK_CASE(convolve, prime_sizes) { check_size(device, 641, with_rows(409)); }

CHECK_CASE(convolve, sizes_0_to_5) {
  for (const std::size_t rows : kTinySizes) check_sizes(device, kTinySizes, with_rows(rows));
}

CHECK_CASE(convolve, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_size(device, 50, with_rows(100)); });
}

LARGE_CASE(convolve, speed) {
  time_trial(device, "large", std::size_t{4096} * 4096, square_picture);
}

LARGE_CASE(convolve, very_long_sides) {
  check_size(device, 499'999, with_rows(2));
  check_size(device, 2, with_rows(499'999));
}
