// The functions that the CUDA runtime gives to kernels: printf, assert, malloc and free.
#include <fmt/core.h>

#include <cstdio>
#include <cstring>

#include "emulator/instructions/caller.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kMostOutput = std::size_t{64} << 20;  // of a launch
constexpr u64 kBuiltinWork = 200;

// printf's arguments lie in a buffer, each aligned to its size.
class Printer {
 public:
  explicit Printer(const Caller& caller)
      : caller_(caller), format_(caller.text(caller.argument(0))), next_(caller.argument(1)) {}

  u64 print_to(std::string& output) {
    while (position_ < format_.size()) {
      const char letter = format_[position_++];
      if (letter == '%') {
        output += convert();
      } else {
        output += letter;
      }
    }
    return arguments_;
  }

 private:
  template <class T>
  T take() {
    ++arguments_;
    next_ = round_up(next_, sizeof(T)) + sizeof(T);
    return caller_.read<T>(next_ - sizeof(T));
  }

  std::string take_letters(const char* letters) {
    const std::size_t end = std::min(format_.find_first_not_of(letters, position_), format_.size());
    const std::size_t start = std::exchange(position_, end);
    return format_.substr(start, end - start);
  }

  int take_number() {
    const long number = take_letters("*").empty()
                            ? std::strtol(take_letters("0123456789").c_str(), nullptr, 10)
                            : take<s32>();
    return static_cast<int>(std::clamp<long>(number, -long{kLongestField}, kLongestField));
  }

  std::string convert() {
    const std::size_t start = position_ - 1;
    const std::string flags = take_letters("-+ #0");
    const int width = take_number();
    const int precision = take_letters(".").empty() ? -1 : take_number();
    const std::string size = take_letters("hlLzjt");
    const char letter = position_ < format_.size() ? format_[position_++] : '?';
    const auto with = [&](std::string_view length, auto value) {
      const std::string specification = fmt::format("%{}*.*{}{}", flags, length, letter);
      std::string text(std::snprintf(nullptr, 0, specification.c_str(), width, precision, value),
                       ' ');
      std::snprintf(text.data(), text.size() + 1, specification.c_str(), width, precision, value);
      return text;
    };
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(letter) != std::string_view::npos;
    };
    if (is_one_of("diouxX")) {
      if (size.empty() || size == "h" || size == "hh") return with(size, take<s32>());
      return with("ll", take<long long>());
    }
    if (is_one_of("eEfFgGaA")) return with("", take<double>());
    if (letter == 'c') return with("", take<s32>());
    if (letter == 'p') return with("", take<void*>());
    if (letter == 's')
      return with("",
                  caller_.text(take<Address>(), precision < 0 ? kLongestField : precision).c_str());
    return letter == '%' ? "%" : format_.substr(start, position_ - start);
  }

  const Caller& caller_;
  std::string format_;
  std::size_t position_ = 0;
  Address next_;
  u64 arguments_ = 0;
};

u64 print(const Caller& caller) {
  if (caller.argument(0) == 0) return ~u64{};
  std::string& output = caller.warp.core->result.output;
  return output.size() < kMostOutput ? Printer(caller).print_to(output) : 0;
}

u64 fail_assertion(const Caller& caller) {
  const Warp& warp = caller.warp;
  const auto [bx, by, bz] = warp.block->position;
  const auto [tx, ty, tz] = position_in(warp.core->launch->block, warp.thread(caller.lane));
  warp.core->result.errors += fmt::format(
      "{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
      caller.text(caller.argument(1)), caller.argument(2), caller.text(caller.argument(3)), bx, by,
      bz, tx, ty, tz, caller.text(caller.argument(0)));
  if (warp.active >> caller.lane == 1) {
    end_launch_with({.kind = Problem::kAssertion,
                     .warp = caller.warp,
                     .instruction = caller.instruction,
                     .text = caller.text(caller.argument(0))});
  }
  return 0;
}

u64 allocate(const Caller& caller) { return allocate_on_heap(caller, caller.argument(0)); }

void run_builtin(Warp& warp, const Instruction& instruction) {
  warp.core->require_order();
  const Call& call = warp.core->program->calls[instruction.immediate];
  for_each_lane(warp.active, [&](unsigned lane) {
    const Caller caller{warp, instruction, call, lane};
    const u64 result = instruction.helper_as<Builtin>()(caller);
    for (const Placed& place : call.results)
      std::memcpy(caller.bytes_of(place), &result, std::min(place.size, 8U));
    warp.block->work += kBuiltinWork;
  });
}

}  // namespace

Address allocate_on_heap(const Caller& caller, u64 bytes) {
  caller.warp.core->result.used_heap = true;
  return caller.warp.core->memory->allocate(MemoryKind::kDeviceHeap, bytes);
}

u64 free_on_heap(const Caller& caller) {
  Core& core = *caller.warp.core;
  const Address address = caller.argument(0);
  const Allocation* allocation = core.memory->find(address);
  if (allocation != nullptr && allocation->kind == MemoryKind::kDeviceHeap) {
    core.regions.forget(*allocation);
    if (core.memory->release(address)) return 0;
  }
  if (address != 0)
    core.tell(Problem{Problem::kBadFree, caller.warp, caller.instruction, caller.lane, address});
  return 0;
}

bool emit_builtin_call(Decoder& decoder, std::string_view name, const Call& call) {
  static constexpr std::pair<std::string_view, Builtin> kBuiltins[] = {
      {"vprintf", print},
      {"__assertfail", fail_assertion},
      {"malloc", allocate},
      {"free", free_on_heap}};
  Builtin builtin = launching_builtin(name);
  for (const auto& [known, function] : kBuiltins) {
    if (known == name) builtin = function;
  }
  if (builtin == nullptr) return false;
  Instruction& instruction = decoder.emit(run_builtin, {}, {});
  instruction.set_helper(builtin);
  instruction.immediate = decoder.program.calls.size();
  instruction.access.width = instruction.access.element.bytes = 1;  // for reports on its strings
  decoder.program.calls.push_back(call);
  return true;
}

}  // namespace warplab::emulator
