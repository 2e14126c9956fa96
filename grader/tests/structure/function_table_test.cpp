// The table of runtime functions, against what the libraries export.
#include <cuda_runtime_api.h>
#include <fnmatch.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "support/process.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct Row {
  std::string_view how;
  std::string name;
  bool is_counted = false;
};

const Row kRows[] = {
#define FREE(how, name) {#how, #name},
#define COUNTED(how, name, ...) {#how, #name, true},
#include "host/function_table.hpp"
};

constexpr const char* kFamilies[] = {
#define FREE_FAMILY(pattern) pattern,
#define UNCOUNTED_FAMILY(pattern) pattern,
#include "host/function_table.hpp"
};

constexpr const char* kFreeFamilies[] = {
#define FREE_FAMILY(pattern) pattern,
#include "host/function_table.hpp"
};

bool is_like(const std::string& name, const char* pattern) {
  return ::fnmatch(pattern, name.c_str(), FNM_EXTMATCH) == 0;
}

// CUDA 12's headers give some functions the suffix _v2.
std::set<std::string> runtime_functions_of(const fs::path& file) {
  const Outcome outcome =
      run_process({{"nm", "--dynamic", "--defined-only", "--format=just-symbols", file}});
  std::set<std::string> names;
  for (const std::string_view line : split_lines(outcome.output)) {
    const std::string name(line.substr(0, std::min(line.find('@'), line.find("_v2"))));
    if (is_like(name, "?(__)cuda[A-Z]*")) names.insert(name);
  }
  EXPECT_GT(names.size(), 40U) << file << outcome.errors;
  return names;
}

TEST(FunctionTable, LeavesOutNoFunctionOfTheRealRuntime) {
  for (const std::string& name : runtime_functions_of(installation().gpu_runtime_library)) {
    const auto covers = [&](const char* family) { return is_like(name, family); };
    EXPECT_TRUE(std::ranges::contains(kRows, name, &Row::name) ||
                std::ranges::any_of(kFamilies, covers))
        << name;
  }
}

TEST(FunctionTable, LetsNoCopyFillOrLaunchGoFree) {
  for (const std::string& name : runtime_functions_of(installation().gpu_runtime_library)) {
    if (!is_like(name, "?(__)cuda@(Memcpy*|Memset*|Malloc*|Launch*Kernel*|GraphLaunch*)")) continue;
    const auto row = std::ranges::find(kRows, name, &Row::name);
    const auto covers = [&](const char* family) { return is_like(name, family); };
    EXPECT_TRUE(row != std::end(kRows) ? row->is_counted
                                       : std::ranges::none_of(kFreeFamilies, covers))
        << name;
  }
}

TEST(FunctionTable, IsWhatTheThinRuntimeAndTheWorkerExport) {
  std::set<std::string> emulated;
  std::set<std::string> counted;
  for (const Row& row : kRows) {
    if (row.how != "LACKING") emulated.insert(row.name);
    if (row.is_counted) counted.insert(row.name);
  }
  EXPECT_EQ(runtime_functions_of(installation().thin_runtime), emulated);
  EXPECT_EQ(runtime_functions_of(installation().worker), counted);
}

}  // namespace
}  // namespace warplab
