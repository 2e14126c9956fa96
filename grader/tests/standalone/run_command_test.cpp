// `warplab run`, as a user calls it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

class RunCommand : public testing::Test {
 protected:
  void save(const std::string& name, const std::string& text) const {
    write_scratch_file(folder_.path() / name, text);
  }

  Outcome run(const std::vector<std::string>& arguments, const std::string& input = "") const {
    Command command{{installation().programs / "cli/warplab", "run", "--backend", "emulator",
                     "--json", "out.json"},
                    {{"WARPLAB_CACHE", folder_.path() / "cache"}},
                    folder_.path()};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    return run_process(command, {.input = input});
  }

  nlohmann::json json() const {
    return nlohmann::json::parse(read_file(folder_.path() / "out.json"));
  }

  TemporaryFolder folder_;
};

TEST_F(RunCommand, LeavesTheProgramItsStreamsAndNoticesAChangedHeader) {
  save("week $(1)/common/stride.h", "#define STRIDE 1\n");
  save("week $(1)/讲义 a.cu",
       "\xef\xbb\xbf#include <cstdio>\r\n#include \"common/stride.h\"\r\n"
       "__global__ void fill(int* p) { p[threadIdx.x * STRIDE] = 1; }\r\n"
       "int main(int, char** argv) { int* p; cudaMalloc(&p, 128);\r\n"
       "  fill<<<1, 32>>>(p); cudaFree(p); printf(\"%s %c\", argv[1], getchar()); }\r\n");
  const Outcome clean = run({"week $(1)/讲义 a.cu", "--", "--size"}, "x");
  EXPECT_EQ(clean.exit_code, 0) << clean.errors;
  EXPECT_EQ(clean.output, "--size x");
  EXPECT_THAT(clean.errors, HasSubstr("no findings"));
  const nlohmann::json kernel = json().at("kernels").at(0);
  EXPECT_EQ(kernel["name"], "fill");
  EXPECT_EQ(kernel["line"], 5);
  EXPECT_EQ(kernel["global_store_sectors"], 4);

  save("week $(1)/common/stride.h", "#define STRIDE 2\n");
  const Outcome faulty = run({"week $(1)/讲义 a.cu", "--html", "page.html", "--", "-n"});
  EXPECT_EQ(faulty.exit_code, 1);
  EXPECT_THAT(faulty.errors, HasSubstr("week $(1)/讲义 a.cu:3: out-of-bounds"));
  EXPECT_EQ(json().at("findings").at(0)["kind"], "out-of-bounds");
  EXPECT_THAT(read_file(folder_.path() / "page.html"), HasSubstr("out-of-bounds"));
}

TEST_F(RunCommand, BuildsOpenMpAndConstexprCallsInKernels) {
  save("a.cu",
       "#include <omp.h>\n#include <cstdio>\n#include <limits>\n"
       "__global__ void top() { printf(\"%d \", std::numeric_limits<char>::max() > 0); }\n"
       "int main() {\n#pragma omp parallel num_threads(2)\n"
       "  if (omp_get_thread_num() < 2) top<<<1, 1>>>();\n  cudaDeviceSynchronize(); }\n");
  const Outcome outcome = run({"a.cu"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.errors;
  EXPECT_EQ(outcome.output, "1 1 ");
}

TEST_F(RunCommand, BuildsAProjectWithFoldersDefinitionsAndItsOwnStandard) {
  save("my $(headers), \"2\"/size.h", "#define SIZE 3\nextern int twice(int);\n");
  save("host part.cpp", "#include <size.h>\nint twice(int x) { return 2 * x; }\n");
  save("plain.c", "int new = 7;\nint seven(void) { return new; }\n");
  save("a.cu",
       "#include <cmath>\n#include <cstdio>\n#include <size.h>\nextern \"C\" int seven();\n"
       "int main(int, char** argv) {\n"
       "  printf(\"%d %d %s %ld %s\", twice(SIZE), seven(), WORDS, __cplusplus, argv[1]); }\n");
  std::vector<std::string> arguments{
      "a.cu", "host part.cpp", "plain.c", "-I", "my $(headers), \"2\"", "-DWORDS=\"a, $b\"",
      "--",   "b.cu"};
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.output, "6 7 a, $b 201703 b.cu") << outcome.errors;

  save("my $(headers), \"2\"/size.h", "#define SIZE 4\nextern int twice(int);\n");
  arguments.insert(arguments.begin(), {"--std", "c++20"});
  EXPECT_EQ(run(arguments).output, "8 7 a, $b 202002 b.cu");
  EXPECT_THAT(run({"a.cu", "1024"}).errors, HasSubstr("arguments go after --"));
  EXPECT_THAT(run({"a.cu", "-I", "nowhere"}).errors, HasSubstr("no folder nowhere"));
}

TEST_F(RunCommand, NotesLeaksInOneLine) {
  save("a.cu", "int main() { int *a, *b;\n  cudaMalloc(&a, 4);\n  cudaMalloc(&b, 4); }\n");
  const Outcome outcome = run({"a.cu"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("a.cu:2: note: memory allocated here and at 1 other line"));
  EXPECT_EQ(json()["findings"].size(), 0U);
  EXPECT_EQ(json()["leaks"].size(), 2U);
}

// The program sends the signal to warplab, its parent's parent.
TEST_F(RunCommand, ReportsWhatAnInterruptedLaunchHadFound) {
  save("a.cu", R"(#include <unistd.h>
#include <csignal>
#include <fstream>
#include <thread>
__global__ void spin(int* p, volatile int* started) {
  p[1 + blockIdx.x % 2] = 1;
  *started = blockIdx.x;
}
int main() {
  int *p, *started;
  cudaMalloc(&p, 8);
  cudaMallocHost(&started, 4);
  *started = 0;
  std::thread interrupter([&] {
    while (*(volatile int*)started < 2) continue;
    std::string word;
    std::ifstream status("/proc/" + std::to_string(getppid()) + "/stat");
    for (int i = 0; i < 4; ++i) status >> word;
    kill(std::stoi(word), SIGINT);
  });
  spin<<<2000000000, 1>>>(p, started);
  interrupter.join();
})");
  const Outcome outcome = run({"a.cu"});
  EXPECT_EQ(outcome.exit_code, 130);
  EXPECT_THAT(outcome.errors, HasSubstr("a.cu:6: out-of-bounds"));
  EXPECT_THAT(outcome.errors, HasSubstr("until Ctrl-C"));
}

TEST_F(RunCommand, RefusesLibrariesAndGraphsByNameAndLine) {
  save("a.cu",
       "extern \"C\" int cublasCreate_v2(void**);\nint main() { void* handle; cudaGraph_t graph;\n"
       "  cublasCreate_v2(&handle);\n  cudaGraphDebugDotPrint(graph, \"a\", 0); }\n");
  const Outcome outcome = run({"a.cu"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("a.cu:3: unsupported: the emulator cannot run cuBLAS"));
  EXPECT_THAT(outcome.errors,
              HasSubstr("a.cu:4: unsupported: the emulator cannot run this part of CUDA graphs"));
  EXPECT_THAT(outcome.errors, testing::Not(HasSubstr("undefined reference")));
}

TEST_F(RunCommand, TellsTheProgramsFailuresFromItsOwn) {
  save("typo.cu", "int main() { return x; }\n");
  const Outcome typo = run({"typo.cu"});
  EXPECT_EQ(typo.exit_code, 1);
  EXPECT_THAT(typo.errors, HasSubstr("typo.cu(1): error"));

  save("fails.cu", "int main() { return 2; }\n");
  EXPECT_EQ(run({"fails.cu"}).exit_code, 1);
  EXPECT_EQ(json()["exit_code"], 2);

  const Outcome missing = run({"missing.cu"});
  EXPECT_EQ(missing.exit_code, 2);
  EXPECT_THAT(missing.errors, HasSubstr("missing.cu"));
}

}  // namespace
}  // namespace warplab
