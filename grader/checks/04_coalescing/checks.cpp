#include "checks/vector_sum.hpp"
#include "trials.hpp"

constexpr int kTimedChunk = 32;

Adder student_with(int chunk) {
  return [=](const Addends& v) { return STUDENT(coalesced_add)(v.a, v.b, v.sum, v.n, chunk); };
}

Adder baseline_with(int chunk) {
  return [=](const Addends& v) {
    const Shape shape = covering((v.n + chunk - 1) / chunk);
    return BASELINE(coalesced_add).launch(shape, v.a, v.b, v.sum, v.n, chunk);
  };
}

TrialMaker chunked(int chunk) {
  return vector_sums(student_with(chunk), fmt::format(", chunk = {}", chunk), baseline_with(chunk));
}

CHECK_CASE(coalesced_add, chunks_from_1_to_1024) {
  for (const int chunk : {2, 1, 3, 32, 100, 1024}) check_size(device, kUsualSize, chunked(chunk));
  check_sizes(device, kPrimeSizes, chunked(kTimedChunk));
}

USUAL_CASES(coalesced_add, chunked(4))

CHECK_CASE(coalesced_add, float_aligned_pointers) { check_unaligned(device, 4099, chunked(8)); }

// The bounds leave room for idle threads, for a float4 as an element, and for the ragged end.
void expect_chunks_of(int chunk, std::size_t n, const Trace& trace, double most) {
  const std::optional<Counts> counts = counts_in(trace);
  if (!counts) return;
  const double each = static_cast<double>(n) / counts->storing_threads;
  require_technique(each >= chunk / 2.0 && each <= most,
                    fmt::format("a thread adds about {:.0f} element{}, not `chunk`", each,
                                each < 1.5 ? "" : "s"));
}

CHECK_CASE(coalesced_add, each_thread_adds_chunk_elements) {
  constexpr std::size_t kElements = 1 << 19;
  for (const int chunk : {8, kTimedChunk, 256}) {
    check_size(device, kElements, chunked(chunk));
    expect_chunks_of(chunk, kElements, device.trace(), 5 * chunk);
  }
}

LARGE_CASE(coalesced_add, millions_of_elements) { check_size(device, kLargeSize, chunked(1)); }

LARGE_CASE(coalesced_add, speed) {
  time_trial(device, "large", kTimedSize, chunked(kTimedChunk));
  // A grid may be capped, so here a thread may add more.
  expect_chunks_of(kTimedChunk, kTimedSize, device.verdict().typical_call, kTimedSize);
}

LARGE_CASE(coalesced_add, more_than_2_to_the_32_elements) {
  check_sums_past_32_bits(device, chunked(8));
  check_size(device, kSizePast32Bits, chunked(1));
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

CHECK_CASE(transpose, whole_tiles) {
  check_size(device, 64, with_rows(64));
  check_size(device, 256, with_rows(128));
}

CHECK_CASE(transpose, sizes_0_to_5) {
  for (const std::size_t rows : kTinySizes) check_sizes(device, kTinySizes, with_rows(rows));
}

CHECK_CASE(transpose, edges_around_a_tile) {
  for (const std::size_t rows : {31, 33, 65}) {
    for (const std::size_t cols : {32, 63, 129}) check_size(device, cols, with_rows(rows));
  }
}

CHECK_CASE(transpose, prime_sizes) { check_size(device, 641, with_rows(409)); }

CHECK_CASE(transpose, a_single_row_or_column) {
  check_size(device, 4099, with_rows(1));
  check_size(device, 1, with_rows(4099));
}

CHECK_CASE(transpose, float_aligned_pointers) { check_unaligned(device, 128, with_rows(128)); }

CHECK_CASE(transpose, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_size(device, 50, with_rows(100)); });
}

// A grid is at most 65,535 blocks high.
LARGE_CASE(transpose, millions_of_rows_or_columns) {
  constexpr std::size_t kNarrow = 7;
  for (const std::size_t length : {600'011, 9'999'991}) {
    check_size(device, length * kNarrow,
               [](Device& on, std::size_t n) { return transposing(on, n / kNarrow, kNarrow); });
    check_size(device, length * kNarrow,
               [](Device& on, std::size_t n) { return transposing(on, kNarrow, n / kNarrow); });
  }
}

// Of about `n` elements, with `wider` more columns than rows.
TrialMaker near_square(std::size_t wider) {
  return [=](Device& device, std::size_t n) {
    const auto rows = static_cast<std::size_t>(std::sqrt(n));
    return transposing(device, rows, rows + wider);
  };
}

LARGE_CASE(transpose, millions_of_elements) { check_size(device, kLargeSize, near_square(3)); }

LARGE_CASE(transpose, speed) { time_trial(device, "large", kTimedSize, near_square(0)); }

LARGE_CASE(transpose, more_than_2_to_the_32_elements) {
  constexpr std::size_t kSide = 67'584;  // a multiple of 2,048
  check_size(device, kSide * kSide, near_square(0));
  check_size(device, kSizePast32Bits, shifted(near_square(3), {1, 1}));
}
