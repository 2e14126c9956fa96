#include "standalone/missing_functions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <tuple>

#include "support/text.hpp"
#include "toolchain/library_files.hpp"

namespace warplab {
namespace {

struct Family {
  std::string_view prefix;
  std::string_view keyword;
  std::string_view name;
};

// The first match counts.
constexpr Family kFamilies[] = {
    {"cublas", "", "cuBLAS"},
    {"cufft", "", "cuFFT"},
    {"curand", "", "cuRAND's host API"},
    {"cusparse", "", "cuSPARSE"},
    {"cusolver", "", "cuSOLVER"},
    {"cudnn", "", "cuDNN"},
    {"nccl", "", "NCCL"},
    {"nvrtc", "", "NVRTC"},
    {"nvml", "", "NVML"},
    {"cuda", "Mipmapped", "mipmapped textures"},
    {"cuda", "Graphics", "graphics interoperability"},
    {"cuda", "Graph", "this part of CUDA graphs"},
    {"cuda", "Capture", "this part of CUDA graphs"},
    {"cuda", "", "this runtime function"},
    {"__cuda", "", "this runtime function"},
    {"cu", "", "the driver API"},
};

// Null for a function of the user's own; the linker shows a C++ one with its parameters.
const Family* family_of(std::string_view function) {
  if (function.find('(') != std::string_view::npos) return nullptr;
  for (const Family& family : kFamilies) {
    if (function.size() > family.prefix.size() && function.starts_with(family.prefix) &&
        std::isupper(static_cast<unsigned char>(function[family.prefix.size()])) != 0 &&
        function.find(family.keyword) != std::string_view::npos) {
      return &family;
    }
  }
  return nullptr;
}

// From "/usr/bin/ld: /home/a.cu:12" or "/home/a.cu:12:(.text+0x1f)".
SourceLine place_in(std::string_view text) {
  text = text.substr(0, text.rfind(":(."));
  if (const std::size_t tool = text.find("ld: "); tool != std::string_view::npos) {
    text.remove_prefix(tool + 4);
  }
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return {};
  return {std::string(text.substr(0, colon)),
          std::atoi(std::string(text.substr(colon + 1)).c_str())};
}

SourceLine first_mention(const std::string& function, const fs::path& file) {
  const std::string text = read_file(file);
  const std::size_t at = text.find(function);
  if (at == std::string::npos) return {file, 0};
  return {file, 1 + static_cast<int>(std::count(text.data(), text.data() + at, '\n'))};
}

}  // namespace

std::vector<Unsupported> missing_cuda_functions(std::string_view linker_errors,
                                                const fs::path& main_file) {
  constexpr std::string_view kComplaint = ": undefined reference to `";
  std::map<std::string, Unsupported> missing;
  for (const std::string_view line : split_lines(linker_errors)) {
    const std::size_t at = line.find(kComplaint);
    if (at == std::string_view::npos) continue;
    std::string function(line.substr(at + kComplaint.size()));
    function.erase(std::min(function.rfind('\''), function.rfind("_v2")));
    const Family* family = family_of(function);
    if (family == nullptr) continue;
    SourceLine place = place_in(line.substr(0, at));
    if (place.line == 0 || is_library_path(place.file)) place = first_mention(function, main_file);
    missing.try_emplace(function, Unsupported{fmt::format("{} ({})", family->name, function),
                                              place.file, place.line});
  }
  std::vector<Unsupported> refusals;
  refusals.reserve(missing.size());
  for (const auto& entry : missing) refusals.push_back(entry.second);
  std::stable_sort(refusals.begin(), refusals.end(), [](const auto& a, const auto& b) {
    return std::tuple(a.line == 0, a.file, a.line) < std::tuple(b.line == 0, b.file, b.line);
  });
  return refusals;
}

}  // namespace warplab
