#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "kernels/prelude.cuh"
#include "loaded_kernels.hpp"

namespace warplab::emulator {
namespace {

struct MarkedKernel {
  std::string file;
  std::string name;
  std::set<std::pair<std::string, int>> findings;  // kind and line
};

void PrintTo(const MarkedKernel& kernel, std::ostream* out) { *out << kernel.name; }

// A kernel's marks are those since the last blank line before it, up to the next.
std::vector<MarkedKernel> marked_kernels(const std::string& stem) {
  std::vector<MarkedKernel> kernels;
  std::istringstream source(read_whole_file(KERNEL_SOURCE_DIR "/" + stem + ".cu") + "\n");
  MarkedKernel current{stem};
  int number = 0;
  for (std::string line; std::getline(source, line);) {
    ++number;
    const std::size_t mark = line.find("finds: ");
    if (mark != std::string::npos) current.findings.emplace(line.substr(mark + 7), number);
    if (line.starts_with("KERNEL(")) current.name = line.substr(7, line.find(')') - 7);
    if (line.empty() && !current.name.empty()) kernels.push_back(std::exchange(current, {stem}));
  }
  return kernels;
}

LaunchResult run_marked(const std::string& stem, const std::string& name, std::uint64_t seed = 0) {
  LoadedKernels kernels(stem);
  DeviceMemory& memory = kernels.device.memory();
  constexpr std::size_t kBytes = kCount * sizeof(float);
  std::vector<float> host(kCount);
  std::iota(host.begin(), host.end(), 0.0F);
  const std::vector<float> original = host;
  struct {
    Address in, out, counters, unset, freed, host;
    int count;
  } const parameters{kernels.zeros(kBytes),
                     kernels.zeros(kBytes),
                     kernels.zeros(kBytes),
                     memory.allocate(MemoryKind::kDevice, kBytes),
                     kernels.zeros(kBytes),
                     reinterpret_cast<Address>(host.data()),
                     kCount};
  memory.write(parameters.in, std::as_bytes(std::span(host)));
  memory.name_buffer(parameters.in, kCount, "in", {"float", sizeof(float)});
  memory.release(parameters.freed);
  LaunchResult result = kernels.run(name,
                                    {.grid{4, 1, 1},
                                     .block{128, 1, 1},
                                     .dynamic_shared_bytes = 128,
                                     .schedule_seed = seed,
                                     .work_limit = 2'000'000},
                                    parameters);
  EXPECT_EQ(host, original);
  EXPECT_TRUE(result.unsupported.empty()) << result.unsupported[0].feature;
  return result;
}

class Marked : public testing::TestWithParam<MarkedKernel> {};

TEST_P(Marked, GetsExactlyTheMarkedFindings) {
  const MarkedKernel& kernel = GetParam();
  EXPECT_EQ(kernel.findings.empty(), kernel.file == "clean");
  std::set<std::pair<std::string, int>> found;
  std::string messages;
  const LaunchResult result = run_marked(kernel.file, kernel.name);
  for (const Finding& finding : result.findings) {
    // A race has two lines, and either may be the marked one.
    const bool other_marked =
        finding.kind == "race" && kernel.findings.contains({"race", finding.other.line});
    found.emplace(finding.kind.text(), other_marked ? finding.other.line : finding.line);
    messages += finding.message + "\n";
    EXPECT_TRUE(finding.file.ends_with(kernel.file + ".cu")) << finding.file;
    EXPECT_FALSE(finding.cause.empty());
  }
  EXPECT_EQ(found, kernel.findings) << messages;
  EXPECT_EQ(result.findings.size(), kernel.findings.size()) << messages;
}

TEST_P(Marked, GetsTheSameVerdictInAnyOrder) {
  const MarkedKernel& kernel = GetParam();
  for (const std::uint64_t seed : {1, 2, 3}) {
    const LaunchResult result = run_marked(kernel.file, kernel.name, seed);
    if (kernel.findings.empty()) {
      EXPECT_TRUE(result.findings.empty()) << result.findings[0].message;
    } else if (kernel.name != "fence_after_the_flag") {  // which is harmless in some orders
      EXPECT_FALSE(result.findings.empty()) << seed;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Faulty, Marked, testing::ValuesIn(marked_kernels("faulty")),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Clean, Marked, testing::ValuesIn(marked_kernels("clean")),
                         testing::PrintToStringParamName());

TEST(Findings, NameTheThreadTheBufferAndTheElement) {
  EXPECT_EQ(run_marked("faulty", "unguarded_read").findings.at(0).message,
            "thread 116 of block 3 reads element 500 of the 500-float buffer `in`");
}

TEST(Findings, EndTheLaunchOnlyWhereACardWould) {
  EXPECT_EQ(run_marked("faulty", "unguarded_read").fault, Fault::kNone);
  EXPECT_EQ(run_marked("faulty", "host_pointer").fault, Fault::kIllegalAddress);
  EXPECT_EQ(run_marked("faulty", "odd_float4").fault, Fault::kMisalignedAddress);
  EXPECT_EQ(run_marked("faulty", "failed_assertion").fault, Fault::kAssert);
  EXPECT_EQ(run_marked("faulty", "stride_of_zero").fault, Fault::kHang);
}

}  // namespace
}  // namespace warplab::emulator
