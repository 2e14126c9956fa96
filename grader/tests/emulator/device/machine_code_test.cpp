// Random kernels must give the same bits and counts as machine code and as steps.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cfloat>
#include <random>
#include <ranges>

#include "emulator/program/lanes.hpp"
#include "workloads.hpp"

namespace warplab::emulator {
namespace {

constexpr unsigned kWordRegisters = 20;
constexpr unsigned kLongRegisters = 8;
constexpr unsigned kResultBytes = 4 * kWordRegisters + 8 * kLongRegisters;
constexpr unsigned kInputBytes = 1 << 14;

// A capital stands for a random register: Word, Long, Predicate or Address. I is an immediate, O an
// offset, and a list in <> is a choice.
constexpr std::string_view kForms[] = {
    "<add|sub|mul.lo|min|max|mul.hi>.<s|u>32 W, W, <W|I>",
    "<add|sub|mul.lo|min|max>.<s|u>64 L, L, <L|I>", "mul.wide.<s|u>32 L, W, <W|I>",
    "mad.lo.s32 W, W, W, W", "mad.wide.<s|u>32 L, W, <W|I>, L", "<neg|abs>.s<32 W, W|64 L, L>",
    "<and|or|xor>.<b32 W, W, W|b32 W, W, I|b64 L, L, L|pred P, P, P>",
    "not.<b32 W, W|b64 L, L|pred P, P>", "<shl.b|shr.s|shr.u><32 W, W|64 L, L>, <W|I>",
    "mov.<b32 W, W|b64 L, L|b32 W, I|b32 W, %laneid>",
    "cvt.<s64.s32 L, W|u64.u32 L, W|u32.u64 W, L|rn.f32.s32 W, W|sat.f32.f32 W, W>",
    "setp.<lt|le|eq|ne|gt|ge>.<s32 P, W, W|u32 P, W, W|u32 P, W, I|s64 P, L, L|u64 P, L, L>",
    "setp.<lt|le|eq|ne|gt|ge|ltu|leu|equ|neu|gtu|geu>.<f32 P, W, W|f64 P, L, L>",
    "selp.<b32 W, W, W|b64 L, L, L>, P",
    "<add.rn|sub.rn|mul.rn|div.rn|min|max|add.rz><|.ftz>.f32 W, W, W",
    "fma.rn<|.ftz|.sat>.f32 W, W, W, W",
    "<neg|abs|sqrt.rn|rcp.rn|rsqrt.approx|ex2.approx>.f32 W, W",
    // Which of two NaNs a double keeps is up to the compiler.
    ("<add.rn.f64 %t, L|sub.rn.f64 %t, L|div.rn.f64 %t, L|max.f64 %t, L|fma.rn.f64 %t, L, L|"
     "sqrt.rn.f64 %t|neg.f64 %t>, L; setp.eq.f64 %q, %t, %t; selp.b64 L, %t, -1, %q"),
    ("ld.global.<u32 W|u32 W|u64 L|u8 W|u16 W|v2.u32 {%w0, %w1}|v4.u32 {%w2, %w3, %w4, %w5}>, "
     "[%a0+O]"),
    "ld.global.<u32|u8|u16> W, [A+O]",
    "{ .reg .b32 %u; add.u32 %u, W, W; @P add.u32 %u, W, 1; mov.b32 %x, %u; } xor.b32 W, %x, W",
    "popc.b32 W, W"};

class KernelWriter {
 public:
  explicit KernelWriter(unsigned seed) : random_(seed), longest_part_(seed % 2 == 0 ? 40 : 3) {}

  std::string write() {
    std::string text = fmt::format(
        ".version 8.0\n.target sm_80\n.address_size 64\n"
        ".visible .entry random(.param .u64 in, .param .u64 out) {{\n"
        ".reg .b32 %w<{}>, %i, %x, %trip; .reg .b64 %l<{}>, %a<4>, %t, %in; .reg .pred %p<4>, %q;\n"
        "ld.param.u64 %in, [in]; mov.u32 %i, %tid.x; mov.u32 %trip, 0; mad.wide.u32 %t, %i, 8, "
        "%in;\n",
        kWordRegisters, kLongRegisters);
    for_each_register([&](const std::string& name, unsigned bits, unsigned offset) {
      text += fmt::format("ld.global.b{} {}, [%t+{}];\n", bits, name, 24 * offset);
    });
    for (unsigned i = 0; i < 4; ++i) {
      text += fmt::format(
          "setp.lt.s32 %p{0}, %w{0}, 0; shr.u32 %x, %i, {1}; xor.b32 %x, %x, {2};"
          "mad.wide.u32 %a{0}, %x, {3}, %in;\n",
          i, expand("<0|0|2|3|5>"), expand("<0|0|5>"), expand(i == 0 ? "<16|48>" : "<4|12>"));
    }
    // Late in the loop, one lane's address leaves the pattern.
    text += expand(
        "again:\nmad.lo.u32 %x, %trip, 64, %i; setp.eq.u32 %q, %x, <576|607|620>;"
        "selp.b64 %t, 4, 0, %q; add.s64 %a2, %a2, %t;");
    for (unsigned part = 0; part < 4; ++part) {
      text += expand(
                  "<setp.eq.u32 %q, %trip, 5|setp.ne.u32 %q, %trip, 5|setp.lt.u32 %q, %i, 3|"
                  "setp.eq.u32 %q, W, 1>;") +
              fmt::format("@%q bra past{};\n", part);
      for (unsigned left = 1 + random_() % longest_part_; left > 0; --left)
        text += expand(kForms[random_() % (std::size(kForms) - (left % 8 == 0 ? 0 : 1))]) + ";\n";
      text += fmt::format("past{}:\n", part);
    }
    text += expand(
        "add.s64 %a0, %a0, 16; add.s64 %a1, %a1, <4|0>; add.u32 %trip, %trip, 1;"
        "and.b32 %x, %i, <0|3>; add.u32 %x, %x, 12;");
    text += fmt::format(
        "setp.lt.u32 %q, %trip, %x; @%q bra again;\n"
        "mov.u32 %x, %ctaid.x; mad.lo.u32 %x, %x, 64, %i; ld.param.u64 %t, [out];"
        "mad.wide.u32 %t, %x, {}, %t;\n",
        kResultBytes);
    for_each_register([&](const std::string& name, unsigned bits, unsigned offset) {
      text += fmt::format("st.global.b{} [%t+{}], {};\n", bits, offset, name);
    });
    return text + "ret;\n}\n";
  }

  std::vector<std::uint32_t> inputs() {
    constexpr float kFloats[] = {0,    -0.0F,    1,       -2.5F,        NAN,
                                 -NAN, INFINITY, FLT_MIN, FLT_TRUE_MIN, FLT_MAX};
    std::vector<std::uint32_t> words(kInputBytes / 4);
    for (std::uint32_t& word : words) {
      const std::uint32_t kinds[] = {
          static_cast<std::uint32_t>(random_()), static_cast<std::uint32_t>(random_() % 72 - 2),
          std::bit_cast<std::uint32_t>(std::normal_distribution<float>()(random_)),
          std::bit_cast<std::uint32_t>(kFloats[random_() % std::size(kFloats)])};
      word = kinds[random_() % std::size(kinds)];
    }
    return words;
  }

 private:
  static void for_each_register(auto visit) {
    for (unsigned i = 0; i < kLongRegisters; ++i) visit(fmt::format("%l{}", i), 64, 8 * i);
    for (unsigned i = 0; i < kWordRegisters; ++i)
      visit(fmt::format("%w{}", i), 32, 8 * kLongRegisters + 4 * i);
  }

  std::string expand(std::string_view form) {
    std::string text;
    for (std::size_t i = 0; i < form.size(); ++i) {
      if (form[i] == '<') {
        const std::size_t end = form.find('>', i);
        std::vector<std::string_view> choices;
        for (const auto choice : std::views::split(form.substr(i + 1, end - i - 1), '|'))
          choices.emplace_back(choice);
        text += expand(choices[random_() % choices.size()]);
        i = end;
      } else {
        text += operand_for(form[i]);
      }
    }
    return text;
  }

  std::string operand_for(char letter) {
    if (letter == 'W') return fmt::format("%w{}", random_() % kWordRegisters);
    if (letter == 'L') return fmt::format("%l{}", random_() % kLongRegisters);
    if (letter == 'P') return fmt::format("%p{}", random_() % 4);
    if (letter == 'A') return fmt::format("%a{}", random_() % 4);
    if (letter == 'I') return expand("<0|1|4|31|32|63|64|-1|-7|2147483647>");
    return letter == 'O' ? std::to_string(random_() % 64 * 16) : std::string(1, letter);
  }

  std::mt19937 random_;
  unsigned longest_part_;  // with short ones, the whole loop often becomes machine code
};

TEST(MachineCode, DoesWhatTheStepsDo) {
  if (!has_wide_vectors()) GTEST_SKIP() << "machine code needs AVX2";
  const char* rounds = std::getenv("WARPLAB_FUZZ_ROUNDS");
  for (unsigned seed = 0; seed < (rounds != nullptr ? std::stoul(rounds) : 100); ++seed) {
    KernelWriter writer(seed);
    const std::string text = writer.write();
    const std::vector<std::uint32_t> inputs = writer.inputs();
    const auto run_compiling_after = [&](std::int64_t runs) {
      constexpr std::uint32_t kManyBlocks = 160;  // enough for helpers, whose loads can be quiet
      std::vector<std::byte> results(kManyBlocks * 64 * kResultBytes);
      HostSide no_program;
      Gpu device(no_program);
      DeviceMemory& memory = device.memory();
      const std::array buffers{memory.allocate(MemoryKind::kDevice, kInputBytes),
                               memory.allocate(MemoryKind::kDevice, results.size())};
      memory.write(buffers[0], std::as_bytes(std::span(inputs)));
      LaunchResult result = device.launch(*device.find_kernel(device.load({text}), "random"),
                                          {.grid{kManyBlocks, 1, 1},
                                           .block{64, 1, 1},
                                           .parameters = std::as_bytes(std::span(buffers)),
                                           .runs_before_compiling = runs});
      memory.read(buffers[1], results);
      result.run.seconds = 0;
      EXPECT_EQ(result.fault, Fault::kNone);
      EXPECT_EQ(result.compiled_segments != 0, runs != INT64_MAX);
      return std::pair{all_that_is_reported(result), results};
    };
    ASSERT_TRUE(run_compiling_after(seed % 40) == run_compiling_after(INT64_MAX))
        << "seed " << seed << '\n'
        << text;
  }
}

}  // namespace
}  // namespace warplab::emulator
