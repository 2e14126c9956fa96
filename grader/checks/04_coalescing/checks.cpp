#include <fmt/core.h>

#include <cmath>

#include "checks/04_coalescing/trials.hpp"
#include "checks/vector_sum.hpp"

namespace warplab::coalescing_checks {
namespace {

constexpr int kTimedChunk = 32;

Adder student_with(int chunk) {
  return [=](const Addends& v) { return STUDENT(coalesced_add)(v.a, v.b, v.sum, v.n, chunk); };
}

Adder baseline_with(int chunk) {
  return [=](const Addends& v) {
    const Entry<decltype(coalesced_add)> kernel("baseline_chunked_add");
    return kernel.launch(covering((v.n + chunk - 1) / chunk), v.a, v.b, v.sum, v.n, chunk);
  };
}

void check_chunked(Device& device, std::size_t n, int chunk) {
  check_vector_sum(device, n, student_with(chunk), fmt::format(", chunk = {}", chunk));
}

CHECK_CASE(coalesced_add, chunks_from_1_to_1024) {
  for (const int chunk : {2, 1, 3, 32, 100, 1024}) check_chunked(device, kUsualSize, chunk);
}

CHECK_CASE(coalesced_add, sizes_0_to_5) {
  for (const std::size_t n : kTinySizes) check_chunked(device, n, 4);
}

CHECK_CASE(coalesced_add, sizes_around_a_warp_and_a_block) {
  for (const std::size_t n : kBoundarySizes) check_chunked(device, n, 4);
}

CHECK_CASE(coalesced_add, prime_sizes) {
  for (const std::size_t n : kPrimeSizes) check_chunked(device, n, kTimedChunk);
}

CHECK_CASE(coalesced_add, float_aligned_pointers) {
  check_float_aligned_vector_sums(device, student_with(8));
}

CHECK_CASE(coalesced_add, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_chunked(device, 4099, 8); });
}

// Only the emulator sees which threads work. The bounds leave room for idle threads, for a float4
// as an element, and for the ragged end.
void expect_chunks_of(int chunk, std::size_t n, const Trace& trace, double most) {
  std::uint64_t threads = 0;
  for (const KernelRun& kernel : trace.kernels) threads += kernel.counts.storing_threads;
  const double each = static_cast<double>(n) / threads;
  if (trace.kernels.empty() || (each >= chunk / 2.0 && each <= most)) return;
  throw CaseFailure("technique", fmt::format("a thread adds about {:.0f} element{}, not `chunk`",
                                             each, each < 1.5 ? "" : "s"));
}

CHECK_CASE(coalesced_add, each_thread_adds_chunk_elements) {
  constexpr std::size_t kElements = 1 << 19;
  for (const int chunk : {8, kTimedChunk, 256}) {
    check_chunked(device, kElements, chunk);
    expect_chunks_of(chunk, kElements, device.trace(), 5 * chunk);
  }
}

LARGE_CASE(coalesced_add, millions_of_elements) {
  check_at_scale(device, kLargeSize, vector_sum_trial(student_with(1), {}));
}

LARGE_CASE(coalesced_add, speed) {
  const TrialMaker make = vector_sum_trial(student_with(kTimedChunk), baseline_with(kTimedChunk));
  time_trial(device, "large", kTimedSize, make);
  // A grid may be capped, so here a thread may add more.
  expect_chunks_of(kTimedChunk, kTimedSize, device.verdict().typical_call, kTimedSize);
}

LARGE_CASE(coalesced_add, more_than_2_to_the_32_elements) {
  check_vector_sums_past_32_bits(device, student_with(8));
  check_at_scale(device, kSizePast32Bits, vector_sum_trial(student_with(1), {}));
}

LARGE_CASE(coalesced_add, bandwidth_against_chunk_size) {
  const std::vector<Timing>& timings = device.verdict().timings;
  if (timings.empty() || timings[0].seconds > 4 * timings[0].baseline_seconds) {
    throw CaseSkipped("this code is too slow to chart");
  }
  const std::size_t n = kTimedSize;
  const Addends buffers{device.bare<float>("a", n), device.bare<float>("b", n),
                        device.bare<float>("sum", n), n};
  const auto gigabytes_a_second = [&](const Adder& add) {
    return 3e-9 * n * sizeof(float) / rough_seconds(device, {add(buffers)});
  };
  Chart chart{"elements a thread", "GB/s", {}, {{"your kernel"}, {"consecutive elements"}}};
  for (int chunk = 1; chunk <= 64; chunk *= 2) {
    chart.x.push_back(chunk);
    chart.series[0].values.push_back(gigabytes_a_second(student_with(chunk)));
    chart.series[1].values.push_back(gigabytes_a_second(baseline_with(chunk)));
  }
  device.verdict().chart = chart;
}

void check_transpose(Device& device, std::size_t rows, std::size_t cols, std::size_t shift = 0) {
  device.begin(matrix_scenario(rows, cols, {shift}));
  const std::vector<float> in = device.random().values(rows * cols);
  const auto out = device.output<float>("out", in.size(), {3 * shift});
  const Activity activity =
      device.run(STUDENT(transpose)(device.input("in", in, {shift}), out, rows, cols));
  expect_values(device, out, [&](std::size_t i) { return in[i % rows * cols + i / rows]; }, rows);
  expect_done_on_device(activity, in.size() * sizeof(float));
}

CHECK_CASE(transpose, whole_tiles) {
  check_transpose(device, 64, 64);
  check_transpose(device, 128, 256);
}

CHECK_CASE(transpose, sizes_0_to_5) {
  for (const std::size_t rows : kTinySizes) {
    for (const std::size_t cols : kTinySizes) check_transpose(device, rows, cols);
  }
}

CHECK_CASE(transpose, edges_around_a_tile) {
  for (const std::size_t rows : {31, 33, 65}) {
    for (const std::size_t cols : {32, 63, 129}) check_transpose(device, rows, cols);
  }
}

CHECK_CASE(transpose, prime_sizes) { check_transpose(device, 409, 641); }

CHECK_CASE(transpose, a_single_row_or_column) {
  check_transpose(device, 1, 4099);
  check_transpose(device, 4099, 1);
}

CHECK_CASE(transpose, float_aligned_pointers) { check_transpose(device, 128, 128, 1); }

CHECK_CASE(transpose, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_transpose(device, 100, 50); });
}

// A grid is at most 65,535 blocks high.
LARGE_CASE(transpose, millions_of_rows_or_columns) {
  constexpr std::size_t kNarrow = 7;
  for (const std::size_t length : {600'011, 9'999'991}) {
    check_at_scale(device, length * kNarrow, [](Device& on, std::size_t n) {
      return transpose_trial(on, n / kNarrow, kNarrow);
    });
    check_at_scale(device, length * kNarrow, [](Device& on, std::size_t n) {
      return transpose_trial(on, kNarrow, n / kNarrow);
    });
  }
}

// Of about `n` elements, with `wider` more columns than rows.
TrialMaker near_square(std::size_t wider, Placement placement = {}) {
  return [=](Device& device, std::size_t n) {
    const auto rows = static_cast<std::size_t>(std::sqrt(n));
    return transpose_trial(device, rows, rows + wider, placement);
  };
}

LARGE_CASE(transpose, millions_of_elements) { check_at_scale(device, kLargeSize, near_square(3)); }

LARGE_CASE(transpose, speed) { time_trial(device, "large", kTimedSize, near_square(0)); }

LARGE_CASE(transpose, more_than_2_to_the_32_elements) {
  constexpr std::size_t kSide = 67'584;  // a multiple of 2,048
  check_at_scale(device, kSide * kSide, near_square(0));
  check_at_scale(device, kSizePast32Bits, near_square(3, {1}));
}

}  // namespace
}  // namespace warplab::coalescing_checks
