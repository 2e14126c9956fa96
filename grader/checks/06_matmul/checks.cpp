#include "trials.hpp"

void check_product(Device& device, std::size_t m, std::size_t n, std::size_t k) {
  check_size(device, 1, with_sides(m, n, k));
}

CHECK_CASE(matmul, whole_tiles) {
  check_product(device, 128, 128, 128);
  check_product(device, 256, 384, 64);
}

CHECK_CASE(matmul, three_different_sides) {
  check_product(device, 2, 3, 4);
  check_product(device, 97, 211, 53);
  check_product(device, 260, 132, 20);
}

CHECK_CASE(matmul, sides_around_a_tile) {
  for (const std::size_t side : {15, 17, 31, 33, 63, 65, 127, 129}) {
    check_product(device, side, 128, 32);
    check_product(device, 128, side, 32);
    check_product(device, 128, 128, side);
  }
}

CHECK_CASE(matmul, sizes_0_to_2) {
  for (std::size_t sides = 0; sides < 27; ++sides)
    check_product(device, sides / 9, sides / 3 % 3, sides % 3);
  check_product(device, 128, 128, 0);
}

CHECK_CASE(matmul, full_float_precision) {
  for (const std::size_t k : {3, 16})
    check_size(device, 1, with_sides(128, 128, k, Pattern::kUniform));
}

CHECK_CASE(matmul, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_product(device, 40, 50, 60); });
}

// The size is the number of results.
LARGE_CASE(matmul, speed) {
  time_trial(device, "large", std::size_t{2048} * 2048, [](Device& on, std::size_t results) {
    const auto side = static_cast<std::size_t>(std::sqrt(results));
    return multiplying(on, side, side, side);
  });
}

LARGE_CASE(matmul, very_long_sides) {
  check_product(device, 499'999, 3, 2);
  check_product(device, 3, 499'999, 2);
  check_product(device, 3, 2, 66'001);  // a longer sum could round
}
