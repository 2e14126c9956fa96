#include "trials.hpp"

const FactorShape kPlain{3, 4, 4, {2, 2}};
const FactorShape kPaddedAndRagged{5, 3, 7, {4, 1, 0, 9}};

std::string describe(const FactorShape& shape) {
  return fmt::format("rows = {}, columns = {}, row_stride = {}, variable_count = {}", shape.rows,
                     shape.columns, shape.row_stride, shape.key_counts.size());
}

// One factor on its way through the student's four functions.
class RoundTrip {
 public:
  RoundTrip(Device& device, const FactorShape& shape)
      : device_(device), wanted_(random_factors(device.random(), {shape})), host_(device, wanted_) {
    uploaded_.address = device.run(STUDENT(upload_factor)(host_.root())).returned;
    try {
      expect_uploaded(device, uploaded_.address, host_, wanted_);
    } catch (const CaseFailure& failure) {
      if (failure.topic == "host-pointer") show_the_line_that_suffers();
      throw;
    }
  }

  void update(const RunSettings& settings = {}) {
    const double scale = static_cast<double>(device_.random().between(3, 9)) / 2;
    device_.run(STUDENT(update_factor)(uploaded_, scale), settings);
    FactorValue& factor = wanted_[0];
    for (double& element : factor.data) element *= scale;
    for (std::size_t v = 0; v < factor.keys.size(); ++v) {
      for (int& key : factor.keys[v]) key += factor.variables[v];
    }
    expect_uploaded(device_, uploaded_.address, host_, wanted_);
  }

  void download_and_free() {
    std::vector<FactorValue> stale = random_factors(device_.random(), {wanted_[0].shape});
    stale[0].variables = wanted_[0].variables;
    const HostFactors target(device_, stale, HostFactors::Use::kWritten);
    device_.run(STUDENT(download_factor)(uploaded_, target.root()));
    FactorWalk(device_, target.regions(), {})
        .expect_factor(target.root().address, wanted_[0], "the downloaded factor");
    device_.run(STUDENT(free_factor)(uploaded_));
  }

 private:
  // The emulator names the line at which the kernel follows the bad pointer.
  void show_the_line_that_suffers() {
    try {
      device_.run(STUDENT(update_factor)(uploaded_, 1.0));
    } catch (const CaseFailure&) {
      device_.gather_findings();
    }
  }

  Device& device_;
  std::vector<FactorValue> wanted_;
  HostFactors host_;
  Buffer<Factor> uploaded_;
};

void check_round_trip(Device& device, const FactorShape& shape, const RunSettings& settings = {}) {
  device.begin(describe(shape));
  RoundTrip trip(device, shape);
  trip.update(settings);
  trip.download_and_free();
}

CHECK_CASE(factor_copy, a_plain_factor) { check_round_trip(device, kPlain); }

CHECK_CASE(factor_copy, padded_rows_and_ragged_keys) { check_round_trip(device, kPaddedAndRagged); }

CHECK_CASE(factor_copy, empty_parts) {
  for (const FactorShape& shape : std::vector<FactorShape>{
           {2, 2, 2, {}}, {0, 3, 3, {1}}, {3, 0, 0, {2}}, {1, 1, 1, {0, 0}}, {0, 0, 0, {}}}) {
    check_round_trip(device, shape);
  }
}

CHECK_CASE(factor_copy, more_elements_than_a_block_has_threads) {
  check_round_trip(device, {3, 1100, 1104, {1500, 3}});
  check_round_trip(device, {1100, 2, 3, std::vector<int>(1030, 1)});
}

CHECK_CASE(factor_copy, two_factors_at_once) {
  device.begin("two factors on the card at once");
  RoundTrip first(device, kPlain);
  RoundTrip second(device, kPaddedAndRagged);
  first.update();
  second.update();
  first.update();
  first.download_and_free();
  second.download_and_free();
}

CHECK_CASE(factor_copy, everything_is_freed) {
  expect_no_leak(device, [&] { check_round_trip(device, kPaddedAndRagged); });
}

CHECK_CASE(factor_copy, a_kernel_does_the_update) {
  expect_kernel_needed(
      device, [&](const RunSettings& settings) { check_round_trip(device, kPlain, settings); });
}

// Past 1,024 blocks of 1,024 threads in each direction, and past 65,535 rows and variables.
LARGE_CASE(factor_copy, large_factors) {
  constexpr int kLong = 1'100'003;
  constexpr int kMany = 70'001;
  check_round_trip(device, {2, kLong, kLong + 1, {3, kLong}});
  std::vector<int> key_counts(kMany);
  for (int v = 0; v < kMany; v += 100) key_counts[v] = 2;
  check_round_trip(device, {kMany, 17, 18, key_counts});
}

class Uploaded {
 public:
  Uploaded(Device& device, const std::vector<FactorShape>& shapes)
      : wanted_(random_factors(device.random(), shapes)),
        host_(device, wanted_),
        factors_{device.run(STUDENT(upload_factors)(host_.root(), shapes.size())).returned} {}

  void check_and_free(Device& device) const {
    expect_uploaded(device, factors_.address, host_, wanted_);
    device.run(STUDENT(free_factors)(factors_, wanted_.size()));
  }

 private:
  std::vector<FactorValue> wanted_;
  HostFactors host_;
  Buffer<Factor> factors_;
};

void check_arena(Device& device, const std::vector<FactorShape>& shapes) {
  device.begin(shapes.size() == 1 ? describe(shapes[0]) : with_commas(shapes.size()) + " factors");
  Uploaded(device, shapes).check_and_free(device);
}

CHECK_CASE(arena, one_factor_with_padded_rows_and_ragged_keys) {
  check_arena(device, {kPaddedAndRagged});
}

CHECK_CASE(arena, from_0_to_5_factors) {
  for (const std::size_t n : kTinySizes) check_arena(device, random_shapes(device.random(), n));
}

CHECK_CASE(arena, odd_numbers_of_ints_before_doubles) {
  check_arena(device,
              {{1, 1, 1, {1}}, {1, 1, 1, {3, 0, 2}}, {1, 1, 1, {2}}, {0, 0, 0, {}}, kPlain});
}

CHECK_CASE(arena, hundreds_of_factors_and_a_large_one) {
  std::vector<FactorShape> shapes = random_shapes(device.random(), 521);
  shapes[100] = {300, 500, 504, {40'000, 7}};
  check_arena(device, shapes);
}

CHECK_CASE(arena, two_uploads_at_once) {
  device.begin("two uploads on the card at once");
  const Uploaded first(device, random_shapes(device.random(), 20));
  const Uploaded second(device, random_shapes(device.random(), 30));
  first.check_and_free(device);
  second.check_and_free(device);
}

CHECK_CASE(arena, everything_is_freed) {
  expect_no_leak(device, [&] { check_arena(device, {kPlain, kPaddedAndRagged}); });
}

LARGE_CASE(arena, speed) { time_trial(device, "large", 2'000, arena_trial); }

LARGE_CASE(arena, thousands_of_factors_and_a_very_large_one) {
  std::vector<FactorShape> shapes = random_shapes(device.random(), 5'003);
  shapes[3'000] = {1, 1, 1, std::vector<int>(70'001)};
  shapes[4'000] = {1'000, 2'100, 2'101, {1'100'003, 7}};
  check_arena(device, shapes);
}
