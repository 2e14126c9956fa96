// A lab's checks are GoogleTest cases, in a suite named after the task.
#pragma once

#include <gtest/gtest.h>

#include "harness/compare.hpp"
#include "harness/expectations.hpp"

namespace warplab {

// Runs `body` with the present job's worker, and turns what it throws into the case's result.
void run_case(void (*body)(Device&));

// As run_case, but left out once it can earn no points: large cases take seconds.
void run_case_if_correct(void (*body)(Device&));

#define WARPLAB_DEFINE_CASE(runner, task, name) \
  void task##_##name(Device& device);           \
  TEST(task, name) { runner(task##_##name); }   \
  void task##_##name(Device& device)

// CHECK_CASE(fast_sum, sizes_0_to_5) { ... device ... }
#define CHECK_CASE(task, name) WARPLAB_DEFINE_CASE(run_case, task, name)

// For large and timed cases. Put them after the task's other cases.
#define LARGE_CASE(task, name) WARPLAB_DEFINE_CASE(run_case_if_correct, task, name)

}  // namespace warplab
