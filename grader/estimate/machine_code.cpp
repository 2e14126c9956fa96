// The assembler writes an ELF file. An instruction has 128 bits, and says itself how long its warp
// stalls and which results it waits for. A DWARF table gives the line of PTX that it came from.
#include "estimate/machine_code.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

#include "support/process.hpp"
#include "toolchain/configuration.hpp"

namespace warplab::estimate {
namespace {

constexpr std::size_t kInstructionBytes = 16;
constexpr int kAssemblerSeconds = 180;
constexpr int kKernelsOneByOne = 3;
constexpr std::size_t kLargestFile = 1 << 30;
constexpr std::size_t kHashLetters = 16;

// Throws std::out_of_range.
template <class T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value{};
  if (bytes.substr(offset, sizeof value).size() != sizeof value) throw std::out_of_range("ELF");
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

struct Section {
  std::string_view bytes;
  std::uint32_t info = 0;
};

Section section_of(std::string_view file, std::string_view name) {
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::size_t i) {
    return read_at<Elf64_Shdr>(file, header.e_shoff + i * sizeof(Elf64_Shdr));
  };
  const std::string_view names = file.substr(section(header.e_shstrndx).sh_offset);
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr one = section(i);
    if (names.substr(one.sh_name, names.find('\0', one.sh_name) - one.sh_name) == name)
      return {file.substr(one.sh_offset, one.sh_size), one.sh_info};
  }
  return {};
}

Unit unit_of(unsigned opcode) {
  const auto is = [&](std::initializer_list<unsigned> opcodes) {
    return std::ranges::contains(opcodes, opcode);
  };
  if (is({0x020, 0x021, 0x022, 0x023})) return Unit::kFloat;
  if (is({0x024, 0x025, 0x026, 0x027, 0x030, 0x031, 0x032, 0x035, 0x036})) return Unit::kMultiply;
  if (is({0x028, 0x029, 0x02a, 0x02b})) return Unit::kDouble;
  if (is({0x037, 0x03c, 0x03f})) return Unit::kTensor;
  if (is({0x183, 0x187})) return Unit::kLocalMemory;
  if (is({0x03b, 0x160, 0x161, 0x166, 0x167, 0x180, 0x181, 0x184, 0x185, 0x186, 0x188, 0x18a,
          0x18b, 0x18c, 0x18d, 0x18e, 0x199, 0x19d, 0x1a2, 0x1a3, 0x1a6, 0x1a8, 0x1a9, 0x1ae}))
    return Unit::kMemory;
  if (is({0x189, 0x1a1, 0x1c4})) return Unit::kShuffle;
  if (is({0x143, 0x144})) return Unit::kCall;
  if (is({0x147, 0x149, 0x14d})) return Unit::kBranch;
  if (opcode == 0x150) return Unit::kReturn;
  if (opcode == 0x182) return Unit::kConstant;
  if (opcode == 0x11d) return Unit::kBarrier;
  if (opcode == 0x192) return Unit::kFence;
  if (opcode < 0x080) return Unit::kInteger;
  if (opcode < 0x100) return Unit::kUniform;
  return opcode < 0x118 ? Unit::kSpecial : Unit::kNone;
}

MachineInstruction decode(std::string_view text, std::size_t index, int architecture) {
  const auto whole = read_at<unsigned __int128>(text, index * kInstructionBytes);
  const auto bits = [&](int first, int count) {
    return static_cast<std::uint32_t>(whole >> first & ((std::uint64_t{1} << count) - 1));
  };
  constexpr unsigned kAlwaysTrue = 7;
  const unsigned opcode = bits(0, 9);
  const auto distance = static_cast<std::int32_t>(
      architecture < 90 ? bits(32, 32) : bits(16, 8) << 2 | bits(34, 22) << 10);
  constexpr unsigned kAtomics[] = {0x18a, 0x18b, 0x18c, 0x18d, 0x18e,
                                   0x1a2, 0x1a3, 0x1a6, 0x1a8, 0x1a9};
  const bool jumps = opcode == 0x144 || opcode == 0x147;
  return {.unit = unit_of(opcode),
          .stall = static_cast<std::uint8_t>(std::max(1U, bits(105, 4))),
          .waits = static_cast<std::uint8_t>(bits(116, kScoreboards)),
          .scoreboard = static_cast<std::uint8_t>(bits(110, 3)),
          .is_guarded = bits(12, 4) != kAlwaysTrue || (jumps && bits(87, 4) != kAlwaysTrue),
          .takes_two_turns = opcode == 0x025 || opcode == 0x027 || opcode == 0x0b9 ||
                             unit_of(opcode) == Unit::kDouble,
          .is_atomic = std::ranges::contains(kAtomics, opcode),
          .is_wide = (opcode == 0x184 || opcode == 0x188) && bits(73, 3) == 6,
          .retries = opcode == 0x18d && bits(87, 2) == 3,
          .merges = (opcode == 0x18c && bits(87, 5) == 0x1b) || opcode == 0x006 || opcode == 0x086,
          .target = static_cast<std::int32_t>(index + 1) + (jumps ? distance / 16 : 0)};
}

// Runs the line program from `at`, where it sets its address to the kernel's start.
void read_lines(std::string_view table, std::size_t at, std::span<MachineInstruction> code) {
  constexpr std::size_t kLineBaseAt = 12;
  const auto [line_base, line_range, first_special] =
      read_at<std::array<std::int8_t, 3>>(table, kLineBaseAt);
  const auto number = [&](bool is_signed) {
    std::int64_t value = 0;
    int shift = 0;
    for (std::uint8_t byte = 0x80; byte >= 0x80 && shift < 56; shift += 7) {
      byte = table.at(at++);
      value |= std::int64_t{byte & 0x7f} << shift;
    }
    return is_signed ? value << (64 - shift) >> (64 - shift) : value;
  };
  std::uint64_t address = 0;
  std::int64_t line = 1;
  for (std::uint8_t opcode = 0; (opcode = table.at(at++)) != 0;) {
    if (opcode >= first_special) {
      address += (opcode - first_special) / line_range;
      line += line_base + (opcode - first_special) % line_range;
    } else if (opcode == 2) {
      address += number(false);
    } else if (opcode == 3) {
      line += number(true);
    } else if (opcode == 4 || opcode == 5) {
      number(false);
    }
    if ((opcode == 1 || opcode >= first_special) && address / kInstructionBytes < code.size())
      code[address / kInstructionBytes].ptx_line = line;
  }
  for (std::size_t i = 1; i < code.size(); ++i) {
    if (code[i].ptx_line == 0) code[i].ptx_line = code[i - 1].ptx_line;
  }
}

MachineCode read_code(std::string_view file, const Assembly& assembly) {
  const Section text = section_of(file, ".text." + assembly.kernel);
  const std::uint32_t symbol = text.info & 0xffffff;
  MachineCode code;
  for (std::size_t i = 0; i < text.bytes.size() / kInstructionBytes; ++i)
    code.instructions.push_back(decode(text.bytes, i, assembly.architecture));

  constexpr std::uint32_t kRegistersTag = 0x00082f04;
  const std::string_view facts = section_of(file, ".nv.info").bytes;
  for (std::size_t at = 0; code.registers == 0; at += 4) {
    const auto [tag, owner, value] = read_at<std::array<std::uint32_t, 3>>(facts, at);
    if (tag == kRegistersTag && owner == symbol) code.registers = static_cast<int>(value);
  }

  // The relocation of the kernel's address shows where its part of the table begins.
  const std::string_view with_addends = section_of(file, ".rela.nv_debug_line_sass").bytes;
  const std::string_view relocations =
      with_addends.empty() ? section_of(file, ".rel.nv_debug_line_sass").bytes : with_addends;
  for (std::size_t at = 0;; at += with_addends.empty() ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela)) {
    const auto relocation = read_at<Elf64_Rel>(relocations, at);
    if (ELF64_R_SYM(relocation.r_info) != symbol) continue;
    read_lines(section_of(file, ".nv_debug_line_sass").bytes,
               relocation.r_offset + sizeof(std::uint64_t), code.instructions);
    return code;
  }
}

std::string run_assembler(const Assembly& assembly, bool takes_all) {
  Command ptxas{.arguments = {WARPLAB_PTXAS, "--generate-line-info",
                              fmt::format("--gpu-name=sm_{}", assembly.architecture),
                              "--output-file=/dev/stdout", "/dev/stdin"},
                .processor_seconds = kAssemblerSeconds};
  if (assembly.is_relocatable) ptxas.arguments.emplace_back("--compile-only");
  if (!takes_all) ptxas.arguments.push_back("--entry=" + assembly.kernel);
  const Outcome outcome =
      run_process(ptxas, {.input = std::string(assembly.ptx), .output_bytes = kLargestFile});
  if (outcome.signal != 0) throw Interrupted("the assembler was killed");
  return outcome.succeeded() ? outcome.output : "";
}

// A kept file ends with a hash of the rest, so a damaged one is made again.
std::string assembled(const Assembly& assembly, bool takes_all) {
  const char* cache = std::getenv(kAssemblyCacheVariable);
  if (cache == nullptr) return run_assembler(assembly, takes_all);
  const auto hash = [](std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
  };
  const fs::path kept =
      fs::path(cache) / fmt::format("{}-{}-{}-{}", hash(assembly.ptx),
                                    takes_all ? "all" : hash(assembly.kernel),
                                    assembly.architecture, WARPLAB_TOOLKIT_VERSION);
  std::string file = fs::exists(kept) ? read_file(kept) : "";
  if (file.size() > kHashLetters &&
      file.ends_with(hash(std::string_view(file).substr(0, file.size() - kHashLetters))))
    return file;
  file = run_assembler(assembly, takes_all);
  if (!file.empty()) write_file(kept, file + hash(file));
  return file;
}

}  // namespace

MachineCode Assembler::assemble(const Assembly& assembly) try {
  Module& module = modules_[assembly.ptx.data()];
  if (++module.kernels_asked == (assembly.is_relocatable ? 1 : kKernelsOneByOne + 1))
    module.whole = assembled(assembly, true);
  // One kernel that is refused must not take the others with it.
  return module.whole.empty() ? read_code(assembled(assembly, assembly.is_relocatable), assembly)
                              : read_code(module.whole, assembly);
} catch (const std::out_of_range&) {
  return {};
}

}  // namespace warplab::estimate
