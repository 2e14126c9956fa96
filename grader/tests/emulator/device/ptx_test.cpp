#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "emulator/ptx/parser.hpp"
#include "loaded_kernels.hpp"

namespace warplab::emulator {
namespace {

constexpr const char* kHeader = ".version 8.0\n.target sm_80\n.address_size 64\n";
HostSide no_program;

TEST(Ptx, ErrorsNameTheLine) {
  try {
    Gpu(no_program).load({std::string(kHeader) + ".global .u32 a;\n.global .u32 b[;\n"});
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_TRUE(std::string(error.what()).starts_with("PTX line 5:")) << error.what();
  }
}

TEST(Ptx, ModulesShareVisibleNamesButNotInternalOnes) {
  const std::string caller = std::string(kHeader) + R"(
      .extern .func (.param .b32 r) get();
      .global .u32 own = 1;
      .visible .global .u32 result;
      .visible .entry add() {
        .reg .b32 %r<3>;
        .param .b32 got;
        call (got), get, ();
        ld.param.b32 %r0, [got];
        ld.global.u32 %r1, [own];
        add.u32 %r2, %r0, %r1;
        st.global.u32 [result], %r2;
      })";
  const std::string callee = std::string(kHeader) + R"(
      .global .u32 own = 40;
      .visible .func (.param .b32 r) get() {
        .reg .b32 value;
        ld.global.u32 value, [own];
        st.param.b32 [r], value;
        ret;
      })";
  Gpu device(no_program);
  const ModuleId module = device.load({caller, callee});
  EXPECT_EQ(device.launch(*device.find_kernel(module, "add"), {}).fault, Fault::kNone);
  int result = 0;
  device.memory().read(device.find_symbol(module, "result").value().address,
                       std::as_writable_bytes(std::span(&result, 1)));
  EXPECT_EQ(result, 41);
}

std::vector<std::string> tokens_of(const std::string& text) {
  std::vector<std::string> tokens;
  for (ptx::Lexer lexer(text, text); !lexer.at_end();) tokens.emplace_back(lexer.take());
  return tokens;
}

// Most changes swap a token for one like it, so that the text still parses and its kernel runs.
std::string mutate(std::vector<std::string> tokens, std::mt19937& random) {
  const auto any = [&]() -> std::string& { return tokens[random() % tokens.size()]; };
  for (unsigned changes = 1 + random() % 6; changes > 0; --changes) {
    std::string& token = any();
    const unsigned kind = random() % 24;
    if (kind == 0) token.clear();
    if (kind == 1) token = any();
    if (kind == 2 && !token.empty()) token[random() % token.size()] = static_cast<char>(random());
    if (kind == 3 && std::isdigit(token[0]) != 0) token = std::to_string(~0ULL >> random() % 64);
    for (int attempt = 0; kind > 3 && attempt < 50; ++attempt) {
      const std::string& other = any();
      const bool both_opcodes = std::islower(token[0]) != 0 && std::islower(other[0]) != 0;
      if (other != token && (other[0] == token[0] || both_opcodes)) token = other;
    }
  }
  std::string text;
  for (const std::string& token : tokens) text.append(token).append(" ");
  return text;
}

// A module with one kernel of the original and all its other functions.
std::string cut_down(const ptx::Module& module, const ptx::Function& kept) {
  std::string text(module.text.substr(0, module.text.find("\t.section")));
  for (auto function = module.functions.rbegin(); function != module.functions.rend(); ++function) {
    if (!function->is_kernel || &*function == &kept) continue;
    const std::size_t end = function->body.end() - module.text.begin();
    const std::size_t start = text.rfind(".visible .entry", end - function->body.size());
    text.erase(start, end - start);
  }
  return text;
}

TEST(Ptx, MutatedTextIsRefusedOrRunsHarmlessly) {
  const char* wanted = std::getenv("WARPLAB_FUZZ_ROUNDS");
  const long rounds = wanted != nullptr ? std::strtol(wanted, nullptr, 10) : 20;
  std::mt19937 random(1);
  int refused = 0;
  int ran = 0;
  for (const char* stem : {"clean", "faulty"}) {
    const std::string text = ptx_of(stem);
    const ptx::Module module = ptx::parse_module(text);
    for (const ptx::Function& function : module.functions) {
      if (!function.is_kernel) continue;
      const std::vector<std::string> tokens = tokens_of(cut_down(module, function));
      for (long round = 0; round < rounds; ++round) {
        Gpu device(no_program);
        std::array<Address, 7> parameters{};
        for (Address& buffer : parameters)
          buffer = device.memory().allocate(MemoryKind::kDevice, 2000);
        parameters.back() = 500;
        try {
          const Kernel* kernel =
              device.find_kernel(device.load({mutate(tokens, random)}), function.name);
          if (kernel == nullptr) continue;
          device.launch(*kernel, {.grid{2, 1, 1},
                                  .block{40, 1, 1},
                                  .parameters = std::as_bytes(std::span(parameters)),
                                  .work_limit = 20'000});
          ++ran;
        } catch (const std::runtime_error&) {
          ++refused;
        }
      }
    }
  }
  EXPECT_GT(ran, 5 * rounds);
  EXPECT_GT(refused, 5 * rounds);
}

}  // namespace
}  // namespace warplab::emulator
