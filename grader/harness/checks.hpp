// All that a lab's checks are written with. They are GoogleTest cases, in a suite named after the
// task.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "harness/expectations.hpp"
#include "harness/trial.hpp"
#include "support/text.hpp"

namespace warplab {

// Runs `body` with the present job's worker, and turns what it throws into the case's result. A
// large case is left out once it can earn no points: it takes seconds.
void run_case(void (*body)(Device&), bool is_large);

}  // namespace warplab

#define WARPLAB_DEFINE_CASE(task, name, is_large)                  \
  static void task##_##name(warplab::Device&);                     \
  TEST(task, name) { warplab::run_case(task##_##name, is_large); } \
  static void task##_##name(warplab::Device& device)

// CHECK_CASE(fast_sum, full_float_precision) { ... device ... }
#define CHECK_CASE(task, name) WARPLAB_DEFINE_CASE(task, name, false)

// For large and timed cases. Put them after the task's other cases.
#define LARGE_CASE(task, name) WARPLAB_DEFINE_CASE(task, name, true)

// The cases that nearly every task needs, for a TrialMaker.
#define USUAL_CASES(task, ...)                                                     \
  CHECK_CASE(task, sizes_0_to_5) { check_sizes(device, kTinySizes, __VA_ARGS__); } \
  CHECK_CASE(task, sizes_around_a_warp_and_a_block) {                              \
    check_sizes(device, kBoundarySizes, __VA_ARGS__);                              \
  }                                                                                \
  CHECK_CASE(task, prime_sizes) { check_sizes(device, kPrimeSizes, __VA_ARGS__); } \
  CHECK_CASE(task, repeated_calls_leak_nothing) {                                  \
    expect_no_leak(device, [&] { check_size(device, kUsualSize, __VA_ARGS__); });  \
  }

using namespace warplab;  // NOLINT(google-global-names-in-headers): only checks include this
