// A right answer keeps its points, or gets a blank, whatever the machine does to its processes.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "grading/grader.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

class MachineFault : public testing::Test {
 protected:
  // The solution sleeps as it is loaded, so that a signal is sure to come in time.
  MachineFault() {
    const fs::path name = "02_device_symbols/symbols.cu";
    write_scratch_file(folder_.path() / name,
                       read_file(course_.root / "solutions" / name) +
                           "#include <unistd.h>\nint nap = usleep(500'000);\n");
  }

  // The script runs in place of each compiler or worker, which is its "$@".
  void interfere(bool with_compiler, const std::string& script) {
    options_.confine = [=, this](Command command, const Access& access) {
      if (access.writable.empty() == with_compiler) return command;
      command.arguments.insert(command.arguments.begin(), {"bash", "-c", script, "bash"});
      command.environment["MARK"] = folder_.path() / "mark";
      return command;
    };
  }

  TaskResult grade() const {
    return Grader(options_).grade(course_.select("symbols").front(), folder_.path());
  }

  TemporaryFolder folder_;
  Course course_ = load_course(installation().course_root);
  GradingOptions options_{.seed = 1, .cache = folder_.path() / "cache"};
};

// Sends the signal as soon as the task is loaded: to $$, the worker, or to $host, which runs the
// task.
std::string signal_in_a_call(const std::string& signal, const std::string& to = "$$") {
  return R"((until maps=$(grep -ls "${MARK%/*}.*task.so" /proc/[0-9]*/maps); [[ $maps ]]; do
             kill -0 $$ || exit; done; host=${maps//[^0-9]/}; kill -)" +
         signal + ' ' + to + ") <&- >&- 2>&- 3>&- 4>&- & exec \"$@\"";
}

TEST_F(MachineFault, AWorkerThatIsKilledOnceIsStartedAgain) {
  interfere(false, "mkdir $MARK 2>&- || exec \"$@\"; " + signal_in_a_call("KILL"));
  EXPECT_TRUE(grade().full_marks());
  EXPECT_TRUE(fs::exists(folder_.path() / "mark"));
}

TEST_F(MachineFault, AWorkerOrAHostThatIsAlwaysKilledLeavesABlank) {
  for (const char* signal : {"KILL", "TERM"}) {
    for (const char* process : {"$$", "$host"}) {
      interfere(false, signal_in_a_call(signal, process));
      const TaskResult result = grade();
      EXPECT_EQ(result.status, Status::kUngraded) << signal << process;
      EXPECT_THAT(result.explanation, testing::HasSubstr("killed from outside"));
    }
  }
}

TEST_F(MachineFault, APauseIsNoHang) {
  options_.call_seconds = 1;
  interfere(false,
            "mkdir $MARK 2>&- || exec \"$@\"; " + signal_in_a_call("STOP $$; sleep 3; kill -CONT"));
  EXPECT_TRUE(grade().full_marks());
}

TEST_F(MachineFault, AKilledPartOfTheCompilerIsNoCompileError) {
  for (const char* said : {"nvcc error   : 'cicc' died due to signal 15", "Killed",
                           "g++: fatal error: Killed signal terminated program cc1plus"}) {
    interfere(true,
              std::string("[[ $* == *probe.cu* ]] && exit; echo \"") + said + "\" >&2; exit 1");
    EXPECT_EQ(grade().status, Status::kUngraded) << said;
  }
}

TEST_F(MachineFault, ADamagedCacheIsMended) {
  ASSERT_TRUE(grade().full_marks());
  for (const auto& entry : fs::recursive_directory_iterator(options_.cache)) {
    if (entry.path().extension() == ".so" || entry.path().extension() == ".fatbin")
      fs::resize_file(entry.path(), entry.file_size() / 2);
  }
  EXPECT_TRUE(grade().full_marks());
}

}  // namespace
}  // namespace warplab
