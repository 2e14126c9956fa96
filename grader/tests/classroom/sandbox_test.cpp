// Everything here is aimed at files and a listener that the test itself makes.
#include "classroom/sandbox/sandbox.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "classroom/sandbox/mounts.hpp"
#include "support/descriptor.hpp"
#include "tests/classroom/expectations.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

constexpr SandboxLimits kTightLimits{.memory_megabytes = 64, .threads = 8, .disk_megabytes = 4};

// The parameter says whether it is bubblewrap.
class EitherSandbox : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (!GetParam() && ::geteuid() != 0) GTEST_SKIP() << "changing user needs root";
    confine_ = GetParam() ? bubblewrap_sandbox({}, kTightLimits) : unprivileged_user(kTightLimits);
  }

  Outcome shell(const std::string& script) const {
    return run_process(confine_({{"bash", "-c", script}, {{"GIVEN", "yes"}}, scratch_.path()},
                                {.writable = {scratch_.path()}}),
                       {.seconds = 20});
  }

  TemporaryFolder scratch_;
  Confinement confine_;
};

TEST_P(EitherSandbox, PassesOnOnlyTheCommandsEnvironment) {
  ::setenv("WARPLAB_CANARY", "canary", 1);
  const Outcome outcome = shell("env");
  EXPECT_CONTAINS(outcome.output, "GIVEN=yes");
  EXPECT_LACKS(outcome.output, "canary");
}

TEST_P(EitherSandbox, WritesOnlyWhereItIsAllowedAndReadsNothingPrivate) {
  const TemporaryFolder results;
  write_file(results.path() / "grades", "canary");
  const std::string file = results.path() / "grades";
  EXPECT_EQ(shell("cat " + file + "; echo forged >" + file + "; echo fine >mine").output, "");
  EXPECT_EQ(read_file(file), "canary");
  EXPECT_EQ(read_file(scratch_.path() / "mine"), "fine\n");
}

TEST_P(EitherSandbox, HasNoNetwork) {
  const Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "no socket");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(::listen(listener.get(), 4), 0);
  ::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  const std::string call = ": >/dev/tcp/127.0.0.1/" + std::to_string(ntohs(address.sin_port));
  EXPECT_TRUE(run_process({{"bash", "-c", call}}).succeeded());
  EXPECT_FALSE(shell(call).succeeded());
}

TEST_P(EitherSandbox, StopsWhatTakesTooMuch) {
  EXPECT_CONTAINS(shell("head -c 200M /dev/zero | tail -c 200M | sleep 15").errors, "of memory");
  const Outcome burst = shell("for i in $(seq $((20 + $(nproc)))); do sleep 30 & done; wait");
  EXPECT_CONTAINS(burst.errors, "processes and threads");
  EXPECT_FALSE(burst.timed_out);
  EXPECT_CONTAINS(shell("head -c 8M /dev/zero >big; sleep 15").errors, "4 MB of disk");
}

TEST_P(EitherSandbox, LeavesNothingRunningAndKeepsTheExitStatus) {
  const Outcome outcome = shell("sleep 30 & setsid sleep 30 & exit 7");
  EXPECT_FALSE(outcome.timed_out);  // a survivor would hold the output open
  EXPECT_EQ(outcome.exit_code, 7);
  EXPECT_EQ(shell("kill -SEGV $$").exit_code, 128 + SIGSEGV);
}

TEST_P(EitherSandbox, KeepsDescriptorsThreeAndFourOnly) {
  Pipe pipe;
  const int writer = pipe.writer.get();
  Process process(confine_({{"bash", "-c", "exec 2>&-; echo a >&3; echo b >&4; echo c >&5"}}, {}),
                  {{0, pipe.reader.get()}, {3, writer}, {4, writer}, {5, writer}});
  process.wait();
  std::string text;
  pipe.reader.read_some(text);
  EXPECT_EQ(text, "a\nb\n");
}

INSTANTIATE_TEST_SUITE_P(Sandbox, EitherSandbox, testing::Bool(),
                         [](const auto& run) { return run.param ? "bubblewrap" : "user"; });

TEST(Sandbox, HidesASecretThatLiesAmongWhatIsShown) {
  const TemporaryFolder prefix;
  write_file(prefix.path() / "real/tool", "tool ");
  write_file(prefix.path() / "real/course/worker", "worker ");
  write_file(prefix.path() / "real/course/solutions/answer", "canary");
  fs::create_directory_symlink("real", prefix.path() / "link");
  const Command command = bubblewrap_sandbox({prefix.path() / "link/course/"})(
      {{"sh", "-c", "cat link/tool real/course/worker */course/solutions/*"}, {}, prefix.path()},
      {.readable = {prefix.path() / "link", prefix.path() / "real/course/worker"}});
  EXPECT_EQ(run_process(command).output, "tool worker ");
}

TEST(Sandbox, CompilesWithoutSightOfTheCourse) {
  const TemporaryFolder cache;
  const Compiler compiler({}, cache.path(), bubblewrap_sandbox({}));
  const std::string file = installation().course_root / "meson.build";
  const Built built =
      compiler.build({{{"a.cu", "#include \"" + file + "\"\n"}}, {"-c", "a.cu"}, "o"});
  EXPECT_CONTAINS(built.messages, "No such file");
}

}  // namespace
}  // namespace warplab
