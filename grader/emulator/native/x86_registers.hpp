// Keeps a Graph's values in the vector registers of x86-64. When they run out, the value that is
// needed last goes to memory.
#pragma once

#include <xbyak/xbyak.h>

#include <algorithm>
#include <utility>

#include "emulator/native/schedule.hpp"

namespace warplab::emulator::native {

using Code = Xbyak::CodeGenerator;
using Xbyak::Reg64;
using Xbyak::Xmm;
using Xbyak::Ymm;

// The sources whose registers a function need not restore.
inline constexpr std::size_t kFreeSources = 3;

inline Reg64 register_of(std::size_t base) {
  using namespace Xbyak::util;
  return std::array{rcx, rsi, rdx, r8, r9, r10, rbx, rbp, r12, r13, r14, r15}[base];
}

class Registers {
 public:
  Registers(Code& code, const Graph& graph, const std::vector<Action>& actions)
      : code_(code),
        graph_(graph),
        states_(graph.nodes.size()),
        next_slot_(graph.constants.size()) {
    for (std::size_t i = actions.size(); i-- > 0;) {
      for (const Value value : actions[i].inputs()) {
        if (value != nullptr) state_of(value).uses.push_back(i);
      }
    }
    for (const Node& node : graph.nodes) {
      if (node.is_load()) state_of(&node).home = {node.base, node.immediate, node.op, node.width};
    }
  }

  // Around each action. Its inputs stay where they are in between.
  void start(const Action& action) {
    inputs_ = action.inputs();
    for (const Value value : inputs_) {
      if (value != nullptr) state_of(value).uses.pop_back();
    }
  }
  void finish() {
    for (const Value value : inputs_) {
      if (value != nullptr && ends_here(value)) release(value);
    }
  }

  bool ends_here(Value value) { return state_of(value).uses.empty(); }
  // An instruction can then read it from there.
  bool is_in_memory(Value value) {
    const State& state = state_of(value);
    return state.number < 0 && state.home.op == Op::kLoad && state.home.width == 4 &&
           state.uses.size() < 2;
  }

  Ymm in_register(Value value) {
    if (state_of(value).number < 0) load(take(value), state_of(value).home);
    return Ymm(state_of(value).number);
  }
  void with_operand(Value value, auto use) {
    if (is_in_memory(value)) return use(address_of(state_of(value).home));
    use(in_register(value));
  }

  // It can be the register of an input that is not needed again.
  Ymm for_result(Value result) {
    for (const Value value : inputs_) {
      if (value != nullptr && ends_here(value) && state_of(value).number >= 0)
        return pass_on(value, result);
    }
    return take(result);
  }
  // It starts out with the value of `input`.
  Ymm for_result_from(Value result, Value input) {
    const State& state = state_of(input);
    if (state.number >= 0 && ends_here(input)) return pass_on(input, result);
    const Ymm to = take(result);
    state.number >= 0 ? code_.vmovaps(to, Ymm(state.number)) : load(to, state.home);
    return to;
  }

  void store(Value value, std::int32_t offset) {
    const Ymm from = in_register(value);
    const Value old = graph_.register_at(offset);
    if (old != nullptr && !ends_here(old)) {
      in_register(old);
      state_of(old).home = {};
    }
    const Home home{kRegisters, offset};
    code_.vmovups(address_of(home), from);
    if (!state_of(value).home.exists()) state_of(value).home = home;
  }

 private:
  static constexpr std::uint8_t kNowhere = UINT8_MAX;

  // Where in memory a value is.
  struct Home {
    std::uint8_t base = kNowhere;
    std::int32_t offset = 0;
    Op op = Op::kLoad;
    std::uint8_t width = 4;
    bool is_slot = false;

    bool exists() const { return base != kNowhere; }
  };
  struct State {
    std::vector<std::size_t> uses;  // the next is last
    int number = -1;
    Home home;
  };

  State& state_of(Value value) { return states_[value->index]; }
  static Xbyak::Address address_of(const Home& home) {
    return Xbyak::util::ptr[register_of(home.base) + home.offset];
  }

  void load(const Ymm& to, const Home& home) {
    const Xbyak::Address from = address_of(home);
    const bool is_one = home.op == Op::kLoadOne;
    if (home.width == 1) return is_one ? code_.vpbroadcastb(to, from) : code_.vpmovzxbd(to, from);
    if (home.width == 2) return is_one ? code_.vpbroadcastw(to, from) : code_.vpmovzxwd(to, from);
    is_one ? code_.vbroadcastss(to, from) : code_.vmovups(to, from);
  }

  Ymm pass_on(Value from, Value to) {
    const int number = state_of(to).number = std::exchange(state_of(from).number, -1);
    held_[number] = to;
    return Ymm(number);
  }

  Ymm take(Value value) {
    const auto next_use = [&](Value held) -> std::size_t {
      if (held == nullptr) return SIZE_MAX;
      return std::ranges::contains(inputs_, held) ? 0 : state_of(held).uses.back() + 1;
    };
    const auto chosen = std::ranges::max_element(held_, {}, next_use);
    const Ymm taken(static_cast<int>(chosen - held_.begin()));
    if (*chosen != nullptr) {
      State& evicted = state_of(*chosen);
      evicted.number = -1;
      if (!evicted.home.exists()) code_.vmovups(address_of(evicted.home = new_slot()), taken);
    }
    *chosen = value;
    state_of(value).number = taken.getIdx();
    return taken;
  }

  Home new_slot() {
    if (free_slots_.empty())
      free_slots_.push_back(static_cast<std::int32_t>(next_slot_++ * sizeof(Words)));
    const Home slot{.base = kConstants, .offset = free_slots_.back(), .is_slot = true};
    free_slots_.pop_back();
    return slot;
  }

  void release(Value value) {
    State& state = state_of(value);
    if (state.number >= 0) held_[std::exchange(state.number, -1)] = nullptr;
    if (state.home.is_slot) free_slots_.push_back(state.home.offset);
    state.home = {};
  }

  Code& code_;
  const Graph& graph_;
  std::vector<State> states_;
  std::array<Value, 16> held_{};
  std::array<Value, 3> inputs_{};
  std::vector<std::int32_t> free_slots_;
  std::size_t next_slot_;
};

}  // namespace warplab::emulator::native
