// Machines other than this one, with stand-ins for their drivers and their kernels' files.
#include <dlfcn.h>
#include <fmt/core.h>

#include "classroom/run/slurm.hpp"
#include "classroom/sandbox/sandbox.hpp"
#include "support/text.hpp"
#include "tests/classroom/expectations.hpp"
#include "tests/classroom/small_course.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

// A driver that lists one card of compute capability 7.5, and can run nothing.
fs::path write_driver(const fs::path& folder, int slice) {
  const std::string source = R"(
    #include <string.h>
    int cuInit(unsigned flags) { return 0; }
    int cuDriverGetVersion(int* version) { *version = 13000; return 0; }
    int cuDeviceGetCount(int* count) { *count = 1; return 0; }
    int cuDeviceGet(int* device, int index) { *device = 0; return 0; }
    int cuDeviceGetName(char* name, int size, int device) { strcpy(name, "T4"); return 0; }
    int cuDeviceGetAttribute(int* value, int which, int device) { *value = which == 75 ? 7 : 5; return 0; }
    int cuDeviceGetUuid(char* id, int device) { memset(id, 0x11, 16); return 0; }
    int cuDeviceGetUuid_v2(char* id, int device) { memset(id, 0x11 * (1 + SLICE), 16); return 0; })";
  const Outcome outcome =
      run_process({{installation().host_compiler, "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1",
                    fmt::format("-DSLICE={}", slice), "-xc", "-", "-o", folder / "libcuda.so.1"}},
                  {.input = source});
  EXPECT_TRUE(outcome.succeeded()) << outcome.errors;
  return folder / "libcuda.so.1";
}

TEST(OtherMachines, AMigSliceKeepsItsOwnId) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a process in which no driver is loaded yet
  const auto print_id = [](int slice) {
    const bool loaded = ::dlopen(write_driver(TemporaryFolder().path(), slice).c_str(), RTLD_NOW);
    if (loaded) fmt::print(stderr, "{}\n", survey_cards().cards.at(0).uuid);
    std::_Exit(0);
  };
  EXPECT_EXIT(print_id(0), testing::ExitedWithCode(0), "GPU-11111111-1111-");
  EXPECT_EXIT(print_id(1), testing::ExitedWithCode(0), "MIG-22222222-2222-");
}

TEST(OtherMachines, CodeForTheCoursesArchitectureIsGradedBesideAnOlderCard) {
  const TemporaryFolder folder;
  write_driver(folder.path(), 0);
  write_files(folder.path(),
              {{"05_reduction/block_sum.cu",
                read_file(installation().course_root / "solutions/05_reduction/block_sum.cu") +
                    "__global__ void count(int* n) { *n = __reduce_add_sync(~0u, 1); }\n"}});
  const char* libraries = std::getenv("LD_LIBRARY_PATH");
  const Outcome outcome = run_process(
      {{installation().programs / "cli/warplab", "check", "block_sum", "--source", folder.path(),
        "--backend", "gpu"},
       {{"LD_LIBRARY_PATH", folder.path().string() + ":" + (libraries ? libraries : "")}}});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.output << outcome.errors;
  EXPECT_CONTAINS(outcome.output, "needs a newer card than the T4");
}

TEST(OtherMachines, ACourseStatesItsArchitecture) {
  const TemporaryFolder root;
  write_files(root.path(), {{"labs/course.toml", "architecture = 75"}});
  EXPECT_EQ(write_small_course(root.path()).labs.at(1).architecture, 75);
  write_files(root.path(), {{"labs/course.toml", "\narchitecture = 90"}});
  EXPECT_CONTAINS(error_of([&] { load_course(root.path()); }), "course.toml:2: architecture");
}

// The launcher on a machine with no toolkit, up to the point where it would install one.
TEST(OtherMachines, TheLauncherChoosesAToolkitThatTheCardCanRun) {
  const auto chosen = [](const std::string& driver, const std::string& card) {
    const TemporaryFolder folder;
    const fs::path& root = folder.path();
    write_files(root,
                {{"warplab", read_file(installation().course_root / "warplab")},
                 {"environment-cuda.yml", ""},
                 {"nvcc", "exit 1"},
                 {"apt-get", "exit 1"},
                 {"micromamba", "echo \"solving for $CONDA_OVERRIDE_CUDA\"; exit 1"},
                 {"nvidia-smi", fmt::format("[ \"$1\" ] && echo {} || echo '| CUDA Version: {} |'",
                                            card, driver)}});
    for (const auto& entry : fs::directory_iterator(root))
      fs::permissions(entry, fs::perms::owner_all);
    return run_process({{root / "warplab"},
                        {{"PATH", root.string() + ":/usr/bin:/bin"}, {"XDG_CACHE_HOME", root}}})
        .errors;
  };
  EXPECT_CONTAINS(chosen("13.0", "8.6"), "solving for 13");
  EXPECT_CONTAINS(chosen("13.0", "6.1"), "solving for 12");
  EXPECT_CONTAINS(chosen("12.2", "8.6"), "solving for 12");
  EXPECT_CONTAINS(chosen("11.4", "3.5"), "solving for 13");
}

TEST(OtherMachines, SlurmIsAskedForOneGpuBesideOtherResources) {
  const auto request = [](const std::vector<std::string>& given) {
    return join(with_gpu_request(given), " ");
  };
  EXPECT_EQ(request({"--gres=lscratch:10"}), "--gres=lscratch:10,gpu:1");
  EXPECT_EQ(request({"--gres", "gpuram:1"}), "--gres gpuram:1,gpu:1");
  EXPECT_EQ(request({"--gres-flags=enforce-binding", "--partition=gpu"}),
            "--gres-flags=enforce-binding --partition=gpu --gres=gpu:1");
  for (const char* given : {"--gres=tmp:1,gpu:a100:2", "--gres=gpu", "--gpus-per-node=1", "-G1"}) {
    EXPECT_EQ(request({given}), given);
  }
}

TEST(OtherMachines, AJobsMemoryIsTheLeastOfTheGroupsAboveIt) {
  const TemporaryFolder root;
  write_files(root.path(), {{"v2", "0::/slurm/job_7/step_0\n"},
                            {"slurm/memory.max", "9000\n"},
                            {"slurm/job_7/memory.max", "4000\n"},
                            {"slurm/job_7/step_0/memory.max", "max\n"},
                            {"v1", "5:cpu:/memory\n4:memory:/slurm/job_8\n"},
                            {"memory/slurm/job_8/memory.limit_in_bytes", "3000\n"}});
  EXPECT_EQ(cgroup_memory_limit(root.path() / "v2", root.path()), 4000);
  EXPECT_EQ(cgroup_memory_limit(root.path() / "v1", root.path()), 3000);
}

}  // namespace
}  // namespace warplab
