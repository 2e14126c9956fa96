// A kernel as the toolkit's assembler makes it, with only what bears on its time.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::estimate {

// What carries an instruction out. Each scheduler has its own of those before kMemory.
enum class Unit : std::uint8_t {
  kNone,
  kFloat,
  kInteger,
  kMultiply,
  kDouble,
  kSpecial,
  kTensor,
  kUniform,
  kMemory,
  kLocalMemory,
  kConstant,
  kShuffle,
  kBarrier,
  kFence,
  kBranch,
  kCall,
  kReturn,
};

inline constexpr int kScoreboards = 6;

struct MachineInstruction {
  Unit unit = Unit::kNone;
  std::uint8_t stall = 1;                  // cycles before the warp's next instruction
  std::uint8_t waits = 0;                  // a bit for each scoreboard that must be clear first
  std::uint8_t scoreboard = kScoreboards;  // is held until its result is there, if it is below that
  std::uint8_t requests = 1;               // of the PTX, that it stands for
  bool is_guarded = false;
  bool takes_two_turns = false;  // of the scheduler, for operands of 64 bits or a constant
  bool is_atomic = false;
  bool is_wide = false;  // 16 bytes of shared memory a lane
  bool retries = false;  // a shared atomic that is a loop of compare-and-swap
  bool merges = false;  // an atomic, or a vote before it, that makes one of the lanes at an address
  std::int32_t target = 0;  // of a branch or a call
  std::uint32_t ptx_line = 0;
  std::uint32_t statement = 0;  // these two are set by MachineProgram
  std::uint32_t source_line = 0;
};

struct MachineCode {
  int registers = 0;
  std::vector<MachineInstruction> instructions;  // empty when the assembler refused it
};

struct Assembly {
  std::string_view ptx;
  std::string kernel;  // mangled
  int architecture = 0;
  bool is_relocatable = false;
};

// Names a folder in which the assembler's output may be kept.
inline constexpr const char* kAssemblyCacheVariable = "WARPLAB_ASSEMBLY_CACHE";

class Assembler {
 public:
  // Throws Interrupted when the assembler is killed.
  MachineCode assemble(const Assembly& assembly);

 private:
  // Each run reads the whole module, so after a few kernels all are done at once.
  struct Module {
    int kernels_asked = 0;
    std::string whole;
  };

  std::map<const char*, Module> modules_;  // by where their PTX lies
};

}  // namespace warplab::estimate
