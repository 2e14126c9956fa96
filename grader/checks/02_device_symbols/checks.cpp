#include <fmt/core.h>

#include "checks/02_device_symbols/trials.hpp"
#include "harness/cases.hpp"

namespace warplab::device_symbols_checks {
namespace {

// The student's variables as the card holds them, reached without the student's functions.
struct Symbols {
  explicit Symbols(Device& device)
      : step(find<int>(device, "step", 1, false)),
        positions(find<int>(device, "positions", kParticles, false)),
        scale(find<double>(device, "scale", 1, true)),
        weights(find<double>(device, "weights", kParticles, true)) {}

  template <class T>
  static Buffer<T> find(Device& device, const char* name, std::size_t count, bool constant) {
    const SymbolInfo info = device.symbol(name);
    if (info.region.bytes != count * sizeof(T) || info.constant != constant) {
      throw CaseFailure("technique", fmt::format("there is no {} {} {}{}",
                                                 constant ? "__constant__" : "__device__",
                                                 demangle(typeid(T).name()), name,
                                                 count > 1 ? fmt::format("[{}]", count) : ""));
    }
    return {info.region.address, count, name};
  }

  template <class T>
  static std::vector<T> shuffle(Device& device, const Buffer<T>& symbol) {
    const std::vector<int> drawn = device.random().integers(symbol.size);
    std::vector<T> values(drawn.begin(), drawn.end());
    device.write(symbol, values);
    return values;
  }

  Buffer<int> step, positions;
  Buffer<double> scale, weights;
};

struct Range {
  int first, count;
};

constexpr std::array<Range, 5> kRanges{{{0, kParticles}, {0, 3}, {2, 4}, {7, 1}, {5, 0}}};

std::string range_scenario(const char* function, Range range) {
  return fmt::format("{}(values, {}, {})", function, range.first, range.count);
}

template <class T>
void check_range_writes(Device& device, const char* function,
                        const Entry<void(const T*, int, int)>& write, const Buffer<T>& symbol) {
  for (const Range range : kRanges) {
    device.begin(range_scenario(function, range));
    std::vector<T> wanted = Symbols::shuffle(device, symbol);
    const std::vector<int> drawn = device.random().integers(range.count);
    const std::vector<T> values(drawn.begin(), drawn.end());
    std::copy(values.begin(), values.end(), wanted.begin() + range.first);
    device.run(write(device.input("values", values, {.host = true}), range.first, range.count));
    expect_equal(symbol.name, device.read(symbol), wanted);
  }
}

CHECK_CASE(symbols, initial_values) {
  device.start_over();
  const Symbols symbols(device);
  expect_values(device, symbols.step, [](std::size_t) { return 1; });
  expect_values(device, symbols.positions, [](std::size_t i) { return 10.0 * (i + 1); });
  expect_values(device, symbols.scale, [](std::size_t) { return 0.5; });
  expect_values(device, symbols.weights, [](std::size_t) { return 1; });
}

CHECK_CASE(symbols, scalars_are_read_and_written) {
  const Symbols symbols(device);
  device.begin("read_step()");
  const std::vector<int> step = Symbols::shuffle(device, symbols.step);
  expect_equal("the result", {static_cast<int>(device.run(STUDENT(read_step)()).returned)}, step);
  device.begin("write_step(value)");
  device.run(STUDENT(write_step)(-step[0]));
  expect_equal("step", device.read(symbols.step), {-step[0]});
  device.begin("write_scale(value)");
  device.run(STUDENT(write_scale)(step[0] / 7.0));
  expect_equal("scale", device.read(symbols.scale), {step[0] / 7.0});
}

CHECK_CASE(symbols, an_array_is_read_whole_in_part_and_at_an_offset) {
  const Symbols symbols(device);
  for (const Range range : kRanges) {
    device.begin(range_scenario("read_positions", range));
    const std::vector<int> positions = Symbols::shuffle(device, symbols.positions);
    const auto values = device.output<int>("values", range.count, {.host = true});
    device.run(STUDENT(read_positions)(values, range.first, range.count));
    expect_values(device, values, [&](std::size_t i) { return positions[range.first + i]; });
  }
}

CHECK_CASE(symbols, arrays_are_written_whole_in_part_and_at_an_offset) {
  const Symbols symbols(device);
  check_range_writes(device, "write_positions", STUDENT(write_positions), symbols.positions);
  check_range_writes(device, "write_weights", STUDENT(write_weights), symbols.weights);
}

CHECK_CASE(symbols, a_kernel_updates_them) {
  expect_kernel_needed(device, [&](const RunSettings& settings) {
    const Symbols symbols(device);
    device.begin("advance() twice");
    const int step = Symbols::shuffle(device, symbols.step)[0];
    const std::vector<int> before = Symbols::shuffle(device, symbols.positions);
    device.run({STUDENT(advance)(), STUDENT(advance)()}, settings);
    expect_values(device, symbols.positions,
                  [&](std::size_t i) { return before[i] + 2 * step + 1; });
    expect_equal("step", device.read(symbols.step), {step + 2});
  });
}

CHECK_CASE(symbols, a_kernel_reads_constants) {
  expect_kernel_needed(device, [&](const RunSettings& settings) {
    const Symbols symbols(device);
    device.begin("weigh_positions(out)");
    const std::vector<int> positions = Symbols::shuffle(device, symbols.positions);
    const std::vector<double> weights = Symbols::shuffle(device, symbols.weights);
    const double scale = Symbols::shuffle(device, symbols.scale)[0];
    const auto out = device.output<double>("out", kParticles);
    device.run(STUDENT(weigh_positions)(out), settings);
    expect_values(device, out, [&](std::size_t i) { return scale * weights[i] * positions[i]; });
  });
}

CHECK_CASE(symbols, a_kernel_prints_before_the_call_returns) {
  expect_kernel_needed(device, [&](const RunSettings& settings) {
    const Symbols symbols(device);
    device.begin("print_step()");
    const std::string line = fmt::format("step = {}\n", Symbols::shuffle(device, symbols.step)[0]);
    device.run(STUDENT(print_step)(), settings);
    const std::size_t at = device.printed().find(line);
    if (at == std::string::npos || at != device.printed().rfind(line)) {
      throw CaseFailure("wrong-output", fmt::format("expected the line \"{}\", once", trim(line)));
    }
    if (at > device.printed().find(kReturnMark)) {
      throw CaseFailure("technique",
                        "the call returned with the text still on the card, where an exit would "
                        "lose it: synchronize first");
    }
  });
}

void check_polynomial(Device& device, std::size_t n, int count, std::size_t x_shift = 0,
                      std::size_t y_shift = 0) {
  device.begin(fmt::format("{}, {} coefficients{}", size_scenario(n), count,
                           x_shift + y_shift > 0 ? ", pointers that are only float-aligned" : ""));
  const std::vector<float> coefficients = device.random().values(count);
  std::vector<float> x = device.random().values(n);
  // At ±1 the highest power weighs as much as the lowest.
  if (n > 2) std::copy_n(std::array{1.0F, -1.0F, 0.0F}.begin(), 3, x.begin());
  const auto on_host = device.input("coefficients", coefficients, {.host = true});
  device.run(STUDENT(set_coefficients)(on_host, count));
  device.write(on_host, std::vector<float>(count));  // the caller's array need not last
  const auto y = device.output<float>("y", n, {y_shift});
  const Activity activity =
      device.run(STUDENT(evaluate_polynomial)(device.input("x", x, {x_shift}), y, n, count));
  std::vector<Expected> exact(n, 0.0);
  evaluate_exactly(coefficients, x, 0, exact);
  expect_values(device, y, [&](std::size_t i) { return exact[i]; });
  expect_done_on_device(activity, n * sizeof(float));
}

CHECK_CASE(polynomial, from_1_to_64_coefficients) {
  for (const int count : {3, 1, 2, 5, 16, 17, 31, 33, 63, 64}) check_polynomial(device, 100, count);
}

CHECK_CASE(polynomial, a_short_one_after_a_long_one) {
  for (const int count : {64, 2}) check_polynomial(device, 100, count);
}

CHECK_CASE(polynomial, sizes_0_to_5) {
  for (const std::size_t n : kTinySizes) check_polynomial(device, n, 64);
}

CHECK_CASE(polynomial, sizes_around_a_warp_and_a_block) {
  for (const std::size_t n : kBoundarySizes) check_polynomial(device, n, 64);
}

CHECK_CASE(polynomial, prime_sizes) {
  for (const std::size_t n : kPrimeSizes) check_polynomial(device, n, 7);
}

CHECK_CASE(polynomial, float_aligned_pointers) {
  check_polynomial(device, 4099, 64, 1, 1);
  check_polynomial(device, 4099, 64, 2, 0);
  check_polynomial(device, 4099, 64, 0, 3);
}

CHECK_CASE(polynomial, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_polynomial(device, kUsualSize, 64); });
}

LARGE_CASE(polynomial, millions_of_points) { check_at_scale(device, kLargeSize, polynomial_trial); }

LARGE_CASE(polynomial, speed) { time_trial(device, "large", kTimedSize, polynomial_trial); }

LARGE_CASE(polynomial, half_a_billion_points) {
  check_at_scale(device, kHalfABillion, polynomial_trial);
}

}  // namespace
}  // namespace warplab::device_symbols_checks
