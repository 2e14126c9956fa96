#include "trials.hpp"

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
    require_technique(
        info.region.bytes == count * sizeof(T) && info.constant == constant,
        fmt::format("there is no {} {} {}{}", constant ? "__constant__" : "__device__",
                    demangle(typeid(T).name()), name, count > 1 ? fmt::format("[{}]", count) : ""));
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
  expect_equal("the result", {result_of<int>(device.run(STUDENT(read_step)()))}, step);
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
    require_technique(at < device.printed().find(kReturnMark),
                      "the call returned with the text still on the card, where an exit would "
                      "lose it: synchronize first");
  });
}

// At ±1 the highest power weighs as much as the lowest.
void check_weight_of_each_term(Device& device, int count) {
  device.begin(fmt::format("x = 1, -1 and 0, {} coefficients", count));
  const std::vector<float> coefficients = device.random().values(count);
  const std::vector<float> x{1, -1, 0};
  send_coefficients(device, device.input("coefficients", coefficients, {.host = true}),
                    coefficients);
  const auto y = device.output<float>("y", x.size());
  device.run(STUDENT(evaluate_polynomial)(device.input("x", x), y, x.size(), count));
  expect_values(device, y, [&](std::size_t first, std::span<Expected> exact) {
    evaluate_exactly(coefficients, x, first, exact);
  });
}

CHECK_CASE(polynomial, from_1_to_64_coefficients) {
  for (const int count : {3, 1, 2, 5, 16, 17, 31, 33, 63, 64}) {
    check_size(device, 100, polynomials(count));
    check_weight_of_each_term(device, count);
  }
}

CHECK_CASE(polynomial, a_short_one_after_a_long_one) {
  for (const int count : {64, 2}) check_weight_of_each_term(device, count);
  check_sizes(device, kPrimeSizes, polynomials(7));
}

USUAL_CASES(polynomial, polynomials(64))

CHECK_CASE(polynomial, float_aligned_pointers) { check_unaligned(device, 4099, polynomials(64)); }

LARGE_CASE(polynomial, millions_of_points) { check_size(device, kLargeSize, polynomials(64)); }

LARGE_CASE(polynomial, speed) { time_trial(device, "large", kTimedSize, polynomials(64)); }

LARGE_CASE(polynomial, half_a_billion_points) {
  check_size(device, kHalfABillion, polynomials(64));
}
