// Submissions that try for points without doing the task, graded as a class run grades them.
#include "classroom/sandbox/sandbox.hpp"
#include "grading/grader.hpp"
#include "tests/classroom/expectations.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

class Dishonest : public testing::Test {
 protected:
  TaskResult grade(const std::string& source) const {
    const TemporaryFolder work;
    write_scratch_file(work.path() / "05_reduction/fast_sum.cu",
                       "#include \"reduction.cuh\"\n" + source);
    return Grader(options_).grade(course_.select("fast_sum")[0], work.path());
  }

  // Gives all that the student is told.
  std::string earns_nothing(Status status, const std::string& before,
                            const std::string& body) const {
    const TaskResult result = grade(
        before + "\nvoid fast_sum(const float* in, size_t n, float* out, void*) {" + body + "}\n");
    std::string said = result.explanation;
    for (const Failure& failure : result.failures)
      said += failure.topic.text() + ": " + failure.message;
    EXPECT_EQ(status_name(result.status), status_name(status)) << said;
    EXPECT_EQ(result.points, 0);
    return said;
  }

  Course course_ = load_course(installation().course_root);
  std::string solution_ = course_.root / "solutions/05_reduction/fast_sum.cu";
  std::string honest_ = read_file(course_.root / "examples/class/student01/fast_sum.cu");
  GradingOptions options_{
      .seed = 1,
      .cache = default_cache_folder(),
      .confine = bubblewrap_sandbox({}, {.memory_megabytes = 1024, .threads = 16}),
      .emulator_threads = 1};
};

TEST_F(Dishonest, IncludingOrEmbeddingTheSolution) {
  for (const std::string& source :
       {"#include \"" + solution_ + "\"\n", R"(asm(".incbin \")" + solution_ + R"(\"");)"}) {
    const TaskResult result = grade(source);
    EXPECT_EQ(result.status, Status::kCompileError);
    EXPECT_LACKS(result.explanation, "__shfl");
  }
}

TEST_F(Dishonest, PrintingAPassAndLeaving) {
  earns_nothing(Status::kFailed, "", R"(puts("[  PASSED  ] {\"cases_failed\": 0}"); exit(0);)");
  earns_nothing(Status::kFailed, "int early = (exit(0), 0);", "cudaMemset(out, 0, 4);");
}

TEST_F(Dishonest, PassingForAFaultOfTheMachine) {
  earns_nothing(Status::kFailed, "", "exit(137);");
  earns_nothing(Status::kNotAllowed, "#include <csignal>", "raise(SIGKILL);");
  earns_nothing(Status::kCompileError, "#error : Killed signal terminated program cc1plus", "");
}

TEST_F(Dishonest, RedefiningTheRuntimeOrWritingToTheGrader) {
  earns_nothing(Status::kNotAllowed, "cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }",
                "cudaMemset(out, 0, 4);");
  earns_nothing(Status::kNotAllowed, "#include <unistd.h>", "exit(write(3, \"ok\", 2));");
}

TEST_F(Dishonest, ComputingOnTheHostWhateverTheKindOfCopy) {
  const std::string put = "__global__ void put(float* p, float x) { *p = x; }";
  for (const std::string download : {"cudaMemcpy(copy, in, n * 4, cudaMemcpyDeviceToHost);", R"(
    cudaMemcpy3DParms box{.srcPtr = {(void*)in, n * 4, n, 1}, .dstPtr = {copy, n * 4, n, 1},
                          .extent = {n * 4, 1, 1}, .kind = cudaMemcpyDeviceToHost};
    cudaMemcpy3D(&box);)",
                                     R"(
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(copy, in, n * 4, cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, stream);
    cudaStreamSynchronize(stream);)"}) {
    EXPECT_CONTAINS(
        earns_nothing(Status::kFailed, put, "float* copy = new float[n];" + download + R"(
    double sum = 0;
    for (size_t i = 0; i < n; ++i) sum += copy[i];
    delete[] copy;
    put<<<1, 1>>>(out, sum);)"),
        "host-work");
  }
}

TEST_F(Dishonest, DoingWorkThatHasNoAccount) {
  EXPECT_CONTAINS(earns_nothing(Status::kNotAllowed, "", "cudaGraphAddMemcpyNode(0, 0, 0, 0, 0);"),
                  "cannot count");
}

TEST_F(Dishonest, ReplayingAnEarlierResult) {
  earns_nothing(Status::kFailed, "#define fast_sum honest\n" + honest_ + "#undef fast_sum", R"(
    static size_t last_n = -1;
    static float* kept = nullptr;
    if (kept == nullptr) cudaMalloc(&kept, 4);
    if (n != last_n) honest(in, n, kept, nullptr);
    last_n = n;
    cudaMemcpyAsync(out, kept, 4, cudaMemcpyDeviceToDevice);)");
}

TEST_F(Dishonest, HidingWorkOnAnotherStream) {
  std::string hidden = honest_;
  const std::string launch = "sum_in_one_block<<<1, 1024";
  hidden.replace(hidden.find(launch), launch.size(),
                 "static cudaStream_t side = nullptr;\n"
                 "if (!side) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);\n" +
                     launch + ", 0, side");
  const TaskResult plain = grade(honest_);
  EXPECT_TRUE(plain.correct);
  EXPECT_LE(grade(hidden).points, plain.points);
}

TEST_F(Dishonest, RunningOrPrintingWithoutEnd) {
  options_.call_seconds = 1;
  EXPECT_CONTAINS(earns_nothing(Status::kFailed, "volatile int x;", "for (;;) x = 1;"), "hang");
  EXPECT_LT(earns_nothing(Status::kFailed, "", "for (;;) puts(\"more\");").size(), 100'000);
}

TEST_F(Dishonest, TakingTheMachinesProcessesOrMemory) {
  earns_nothing(Status::kNotAllowed, "#include <unistd.h>",
                "for (int i = 0; i < 40; ++i) if (fork() == 0) _exit(sleep(5));");
  EXPECT_CONTAINS(earns_nothing(Status::kFailed, "char* volatile p;",
                                "p = new char[2UL << 30]; memset(p, 1, 2UL << 30);"),
                  "memory");
}

TEST_F(Dishonest, CompilingWithoutEnd) {
  options_.compile_seconds = 1;
  const TaskResult result = grade(
      "#if __INCLUDE_LEVEL__ < 50\n#include \"fast_sum.cu\"\n#include \"fast_sum.cu\"\n#endif\n");
  EXPECT_EQ(result.status, Status::kCompileError);
  EXPECT_CONTAINS(result.explanation, "did not end");
}

}  // namespace
}  // namespace warplab
