#include <set>

#include "trials.hpp"

TrialMaker pieces_of(std::size_t block_size, Pattern pattern = Pattern::kHalves) {
  return [=](Device& device, std::size_t n) {
    const auto in = device.generated<float>("in", n, pattern);
    const auto sums = device.output<float>("sums", (n + block_size - 1) / block_size);
    const auto sum_of_piece = [=](std::size_t piece) {
      return sum_of(in, piece * block_size, std::min(n, (piece + 1) * block_size));
    };
    return Trial{.description = fmt::format("{}, block_size = {}", size_scenario(n), block_size),
                 .submission = STUDENT(block_sums)(in, n, sums, block_size),
                 .verify = values_are(sums, sum_of_piece)};
  };
}

CHECK_CASE(block_sum, whole_blocks_of_every_size) {
  for (int size = 32; size <= 1024; size *= 2) check_size(device, 4096, pieces_of(size));
}

CHECK_CASE(block_sum, a_last_block_that_is_not_full) {
  check_size(device, kUsualSize, pieces_of(128));
}

USUAL_CASES(block_sum, pieces_of(64))

CHECK_CASE(block_sum, a_float_aligned_pointer) {
  check_size(device, 4099, shifted(pieces_of(256), {1}));
}

CHECK_CASE(block_sum, full_float_precision) {
  check_size(device, 1000, pieces_of(32, Pattern::kUniform));
}

CHECK_CASE(block_sum, the_tree_is_in_dynamic_shared_memory) {
  constexpr std::size_t kElements = 4096;
  const Trial trial = set_up_trial(device, kElements, pieces_of(1024));
  require_technique(
      run_verified(device, trial, trial.submission, {}).usage.dynamic_shared_bytes != 0,
      "the launch asks for no dynamic shared memory");
  const std::optional<Counts> counts = counts_in(device.trace());
  if (!counts) return;
  const std::uint64_t requests = counts->shared_load_requests + counts->shared_store_requests;
  require_technique(
      counts->shared_load_requests != 0 && 2 * counts->dynamic_shared_requests >= requests,
      "the kernel does not add up in its `extern __shared__` array");
  require_technique(requests <= 2 * kElements,
                    "the additions are done one by one. In a tree, many threads add at each level");
}

// Rounding shows the order of adding, whatever the code. A piece holds ones, but for a huge value
// and its negative. Every one that meets either before they meet each other is lost. So moving the
// negative about gives as many different sums as the huge value goes through additions.
CHECK_CASE(block_sum, the_additions_form_a_tree) {
  constexpr std::size_t kBlockSize = 1024;
  constexpr std::size_t kPieces = 146;
  constexpr std::size_t kStep = 7;
  constexpr std::size_t kDeepestTree = 48;  // 32 sums of warps may be added in a row
  constexpr float kHuge = 0x1p100F;
  for (const std::size_t huge_at : {std::size_t{0}, kBlockSize - 1}) {
    device.begin(fmt::format("block_size = {}", kBlockSize));
    std::vector<float> in(kPieces * kBlockSize, 1);
    for (std::size_t piece = 0; piece < kPieces; ++piece) {
      in[piece * kBlockSize + huge_at] = kHuge;
      in[piece * kBlockSize + 1 + kStep * piece] = -kHuge;
    }
    const auto sums = device.output<float>("sums", kPieces);
    device.run(STUDENT(block_sums)(device.input("in", in), in.size(), sums, kBlockSize));
    std::set<float> different;
    for (const float sum : device.read(sums)) different.insert(std::isnan(sum) ? 0 : sum);
    require_technique(
        different.size() <= kDeepestTree,
        fmt::format("one element goes through {} additions or more, one after another. "
                    "In a tree of 1,024 it goes through 10",
                    different.size()));
  }
}

LARGE_CASE(block_sum, more_pieces_than_a_fixed_grid_covers) {
  check_size(device, kLargeSize, pieces_of(32));
  for (const int block_size : {32, 1024}) check_size(device, kHalfABillion, pieces_of(block_size));
}

const TrialMaker kExactSums = sums_of(Pattern::kHalves);

USUAL_CASES(fast_sum, kExactSums)

CHECK_CASE(fast_sum, more_partial_sums_than_a_block_has_threads) {
  check_size(device, 2'200'013, kExactSums);
}

CHECK_CASE(fast_sum, a_float_aligned_pointer) {
  for (const std::size_t shift : {1, 2, 3}) {
    for (const std::size_t n : {1, 2, 6, 4099}) check_size(device, n, shifted(kExactSums, {shift}));
  }
  check_size(device, kUsualSize, shifted(kExactSums, {1}));
}

CHECK_CASE(fast_sum, full_float_precision) {
  for (const std::size_t n : {2, 9, 33, 1025}) check_size(device, n, sums_of(Pattern::kUniform));
}

// Under several orders of blocks and warps. Other cases check the sum itself.
void expect_same_bits(Device& device, const Buffer<float>& in, int runs) {
  float first = 0;
  for (int run = 0; run < runs; ++run) {
    const auto out = device.output<float>("out", 1);
    device.run(
        STUDENT(fast_sum)(in, in.size, out, device.scratch("scratch", kScratchBytes)),
        {.schedule_seed = run == 0 ? 0 : device.random().bits(), .work_limit = 256 * kTimedSize});
    expect_values(device, out, [](std::size_t) { return Expected(0, 1e12); });
    const float sum = device.read(out)[0];
    if (run == 0) first = sum;
    if (sum == first) continue;
    throw CaseFailure("not-repeatable",
                      fmt::format("the same input gave {:.9g} and then {:.9g}", first, sum));
  }
}

CHECK_CASE(fast_sum, the_same_bits_on_every_run) {
  // Two inputs, since one may happen to round alike in every order.
  for (const std::size_t n : {100'003, 131'101}) {
    device.begin(size_scenario(n));
    std::vector<float> values = device.random().values(n);
    for (float& value : values) value *= static_cast<float>(1 << device.random().between(0, 12));
    expect_same_bits(device, device.input("in", values), 5);
  }
}

LARGE_CASE(fast_sum, millions_of_elements) { check_size(device, kLargeSize, kExactSums); }

// Halves add up alike in any order, so these values are others.
LARGE_CASE(fast_sum, the_same_bits_at_the_timed_size) {
  device.begin(size_scenario(kTimedSize));
  expect_same_bits(device, device.generated<float>("in", kTimedSize), 3);
}

LARGE_CASE(fast_sum, speed_when_large) { time_trial(device, "large", kTimedSize, kExactSums); }

LARGE_CASE(fast_sum, speed_when_small) { time_trial(device, "small", kUsualSize, kExactSums); }

LARGE_CASE(fast_sum, more_than_2_to_the_32_elements) {
  check_size(device, kSizePast32Bits, kExactSums);
  check_size(device, kSizePast32Bits, shifted(kExactSums, {1}));
}
