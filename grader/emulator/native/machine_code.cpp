#include "emulator/native/machine_code.hpp"

#ifdef __x86_64__
#include <set>

#include "emulator/native/x86_registers.hpp"

namespace warplab::emulator::native {
namespace {

using namespace Xbyak::util;
using Xbyak::Operand;

constexpr std::size_t kMostBytesOfAction = 200;
constexpr std::size_t kCacheWay = 4096;

bool commutes(Op op) {
  constexpr Op kCommuting[] = {Op::kAdd,          Op::kMultiply, Op::kEqual, Op::kAddReal,
                               Op::kMultiplyReal, Op::kAnd,      Op::kOr,    Op::kXor};
  return std::ranges::contains(kCommuting, op);
}

// An instruction with one source has it in `b`.
void encode(Code& code, const Node& node, const Ymm& to, const Ymm& a, const Operand& b) {
  const bool wide = node.width == 8;
  const auto mode = static_cast<std::uint8_t>(node.immediate);
  const Xmm low(b.isMEM() ? 0 : b.getIdx());
  const Operand& half = b.isMEM() ? b : low;
  // clang-format off
  switch (node.op) {
    case Op::kAdd: return wide ? code.vpaddq(to, a, b) : code.vpaddd(to, a, b);
    case Op::kSubtract: return wide ? code.vpsubq(to, a, b) : code.vpsubd(to, a, b);
    case Op::kMultiply: return code.vpmulld(to, a, b);
    case Op::kMultiplySignedHalves: return code.vpmuldq(to, a, b);
    case Op::kMultiplyUnsignedHalves: return code.vpmuludq(to, a, b);
    case Op::kShiftLeft: return wide ? code.vpsllvq(to, a, b) : code.vpsllvd(to, a, b);
    case Op::kShiftRight: return wide ? code.vpsrlvq(to, a, b) : code.vpsrlvd(to, a, b);
    case Op::kShiftRightSigned: return code.vpsravd(to, a, b);
    case Op::kEqual: return wide ? code.vpcmpeqq(to, a, b) : code.vpcmpeqd(to, a, b);
    case Op::kGreater: return wide ? code.vpcmpgtq(to, a, b) : code.vpcmpgtd(to, a, b);
    case Op::kRepeatFirst: return wide ? code.vpbroadcastq(to, half) : code.vpbroadcastd(to, half);
    case Op::kAddReal: return wide ? code.vaddpd(to, a, b) : code.vaddps(to, a, b);
    case Op::kSubtractReal: return wide ? code.vsubpd(to, a, b) : code.vsubps(to, a, b);
    case Op::kMultiplyReal: return wide ? code.vmulpd(to, a, b) : code.vmulps(to, a, b);
    case Op::kDivideReal: return wide ? code.vdivpd(to, a, b) : code.vdivps(to, a, b);
    case Op::kSquareRoot: return wide ? code.vsqrtpd(to, b) : code.vsqrtps(to, b);
    case Op::kRound: return wide ? code.vroundpd(to, b, mode) : code.vroundps(to, b, mode);
    case Op::kCompareReal: return wide ? code.vcmppd(to, a, b, mode) : code.vcmpps(to, a, b, mode);
    case Op::kAnd: return code.vpand(to, a, b);
    case Op::kOr: return code.vpor(to, a, b);
    case Op::kXor: return code.vpxor(to, a, b);
    case Op::kMix: return code.vpblendd(to, a, b, mode);
    case Op::kToFloat: return code.vcvtdq2ps(to, b);
    case Op::kToInteger: return code.vcvttps2dq(to, b);
    case Op::kUpperHalf: return code.vpermq(to, b, 0xee);
    case Op::kWidenSigned: return code.vpmovsxdq(to, half);
    case Op::kWidenUnsigned: return code.vpmovzxdq(to, half);
    case Op::kNarrow: code.vshufps(to, a, b, 0x88); return code.vpermq(to, to, 0xd8);
    default: std::abort();
  }
  // clang-format on
}

class Assembler {
 public:
  Assembler(Code& code, const Graph& graph, const std::vector<Action>& actions)
      : code_(code), graph_(graph), actions_(actions), registers_(code, graph, actions) {}

  void assemble(const void* data, Exits exits) {
    for (std::size_t i = kFreeSources; i < graph_.sources.size(); ++i)
      code_.push(source_register(i));
    code_.mov(register_of(kConstants), reinterpret_cast<std::uintptr_t>(data));
    if (const auto word = graph_.word_in_warp) {
      code_.cmp(dword[register_of(kWarp) + word->first], word->second);
      code_.jne(not_run_, Code::T_NEAR);
    }
    for (const Action& action : actions_) {
      registers_.start(action);
      perform(action);
      registers_.finish();
    }
    leave(exits.when_done);
    code_.L(not_run_);
    leave(exits.when_not_run);
  }

 private:
  static Reg64 source_register(std::size_t number) { return register_of(kFirstSource + number); }

  void perform(const Action& action) {
    switch (action.kind) {
      case Action::kCompute:
        return compute(*action.value);
      case Action::kRequireZero: {
        const Ymm value = registers_.in_register(action.value);
        code_.vptest(value, value);
        return code_.jnz(not_run_, Code::T_NEAR);
      }
      case Action::kCheckSource:
        return check(action.place);
      case Action::kCommit:
        for (std::size_t i = 0; i < graph_.sources.size(); ++i)
          open(graph_.sources[i], source_register(i));
        return;
      case Action::kStore:
        return registers_.store(action.value, action.place);
    }
  }

  void compute(const Node& node) {
    auto [a, b, c] = node.in;
    if (node.op == Op::kMultiplyAdd) return multiply_add(node);
    if (b == nullptr || (commutes(node.op) && registers_.is_in_memory(a))) std::swap(a, b);
    const Ymm first = a != nullptr ? registers_.in_register(a) : Ymm();
    const Ymm third = c != nullptr ? registers_.in_register(c) : Ymm();
    registers_.with_operand(b, [&](const Operand& second) {
      const Ymm to = registers_.for_result(&node);
      if (node.op == Op::kChoose) return code_.vblendvps(to, first, second, third);
      encode(code_, node, to, first, second);
    });
  }

  // The instruction overwrites a source: the term, or else a factor that is not needed again.
  void multiply_add(const Node& node) {
    auto [a, b, term] = node.in;
    const bool wide = node.width == 8;
    if (registers_.is_in_memory(a) || (!registers_.ends_here(a) && !registers_.is_in_memory(b)))
      std::swap(a, b);
    const bool replaces_factor = !registers_.ends_here(term) && registers_.ends_here(a);
    const Value replaced = replaces_factor ? a : term;
    const Ymm second = registers_.in_register(replaces_factor ? term : a);
    registers_.with_operand(b, [&](const Operand& factor) {
      const Ymm to = registers_.for_result_from(&node, replaced);
      if (replaces_factor)
        return wide ? code_.vfmadd132pd(to, second, factor) : code_.vfmadd132ps(to, second, factor);
      wide ? code_.vfmadd231pd(to, second, factor) : code_.vfmadd231ps(to, second, factor);
    });
  }

  void add(const Reg64& to, std::int64_t amount) {
    if (amount == 0) return;
    code_.mov(rax, amount);
    code_.add(to, rax);
  }

  // Leaves the tallies' address in r11.
  Xbyak::Address tally_of(const Source& source, const Reg64& first) {
    code_.mov(r11, reinterpret_cast<std::uintptr_t>(source.tallies));
    code_.mov(eax, first.cvt32());
    code_.and_(eax, Tallies::kPeriod - 1);
    return qword[r11 + rax * 8];
  }

  // A source mostly moves on as it did last. Warps take turns, which hides that from the processor.
  void fetch_ahead(std::size_t number) {
    constexpr std::int32_t kLineBytes = 64;
    constexpr std::size_t kMostLines = 8;
    const Source& source = graph_.sources[number];
    std::set<std::int32_t> lines;
    for (const Node& node : graph_.nodes) {
      if (node.is_load() && node.base == kFirstSource + number)
        lines.insert(node.immediate & -kLineBytes);
    }
    if (!source.is_large || lines.size() > kMostLines) return;
    const Reg64 first = source_register(number);
    code_.mov(rax, reinterpret_cast<std::uintptr_t>(&source.tallies->last_first));
    code_.mov(r11, first);
    code_.sub(r11, qword[rax]);
    code_.mov(rax, source.to_bytes);
    code_.add(rax, first);
    for (const std::int32_t line : lines) code_.prefetcht0(ptr[rax + r11 * 2 + line]);
  }

  void check(std::size_t number) {
    const Source& source = graph_.sources[number];
    const Reg64 first = source_register(number);
    code_.vmovq(first, Xmm(registers_.in_register(source.addresses).getIdx()));
    add(first, source.to_first);
    if (source.width == 4) code_.mov(first.cvt32(), first.cvt32());
    fetch_ahead(number);
    const Xbyak::Address tally = tally_of(source, first);
    code_.mov(qword[r11 + offsetof(Tallies, last_first)], first);
    code_.cmp(tally, 0);
    code_.je(not_run_, Code::T_NEAR);
    code_.mov(rax, reinterpret_cast<std::uintptr_t>(source.is_open));
    code_.cmp(byte[rax], 0);
    code_.je(not_run_, Code::T_NEAR);
    code_.mov(rax, -source.lowest);
    code_.add(rax, first);
    code_.mov(r11, source.highest - source.lowest);
    code_.cmp(rax, r11);
    code_.ja(not_run_, Code::T_NEAR);
  }

  void open(const Source& source, const Reg64& first) {
    code_.inc(tally_of(source, first));
    add(first, static_cast<std::int64_t>(source.to_bytes));
  }

  void leave(std::size_t bytes) {
    for (std::size_t i = graph_.sources.size(); i > kFreeSources; --i)
      code_.pop(source_register(i - 1));
    code_.vzeroupper();
    if (bytes == 0) {
      code_.xor_(eax, eax);
      return code_.ret();
    }
    code_.add(rdi, bytes);
    code_.jmp(qword[rdi]);
  }

  Code& code_;
  const Graph& graph_;
  const std::vector<Action>& actions_;
  Registers registers_;
  Xbyak::Label not_run_;
};

struct Function {
  struct alignas(sizeof(Words)) Slot {
    Words words;
  };

  Code code;
  std::unique_ptr<Slot[]> data;  // the constants, and then room to spill every value
};

}  // namespace

std::shared_ptr<const void> machine_code_of(const Graph& graph, Exits exits) try {
  const std::vector<Action> actions = schedule(graph);
  const std::size_t bytes = (actions.size() + 2 * kMostSources) * kMostBytesOfAction + kCacheWay;
  const std::shared_ptr<Function> function(new Function{
      Code(bytes, Xbyak::DontSetProtectRWE), std::make_unique_for_overwrite<Function::Slot[]>(
                                                 graph.constants.size() + graph.nodes.size())});
  for (std::size_t i = 0; i < graph.constants.size(); ++i) function->data[i] = {graph.constants[i]};
  // Or all functions would start in the same few lines of the processor's cache.
  static thread_local std::size_t start = 0;
  Code& code = function->code;
  code.setSize(start);
  const void* entry = code.getCurr();
  Assembler(code, graph, actions).assemble(function->data.get(), exits);
  start = (code.getSize() + 63) / 64 * 64 % kCacheWay;
  code.setProtectModeRE();
  return {function, entry};
} catch (const Xbyak::Error&) {
  return nullptr;
}

}  // namespace warplab::emulator::native
#else
std::shared_ptr<const void> warplab::emulator::native::machine_code_of(const Graph&, Exits) {
  return nullptr;
}
#endif
