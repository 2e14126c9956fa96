#include "grading/screening.hpp"

#include "tests/classroom/expectations.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

std::string screen_cuda(const std::string& source, const Task& task = {}) {
  const Built built =
      Compiler({}, default_cache_folder())
          .build({{{"task.cu", source}},
                  {"-shared", "-cudart", "none", "-Xlinker", "-Bsymbolic", "task.cu"},
                  "task.so"});
  if (built.output.empty()) throw std::runtime_error(built.messages);
  return screen_module(built.output, task);
}

// Symbols look the same from the host compiler, which is ten times as quick.
std::string screen_c(const std::string& source) {
  const TemporaryFolder folder;
  const fs::path module = folder.path() / "task.so";
  const Outcome outcome = run_process(
      {{installation().host_compiler, "-shared", "-fPIC", "-w", "-xc", "-", "-o", module}},
      {.input = source});
  if (!outcome.succeeded()) throw std::runtime_error(outcome.errors);
  return screen_module(module, {});
}

TEST(Screening, PassesWhatOrdinaryTasksUse) {
  EXPECT_EQ(screen_cuda(R"(
    #include <cooperative_groups.h>
    #include <thrust/device_vector.h>
    #include <cassert>
    #include <chrono>
    #include <cub/block/block_reduce.cuh>
    #include <cuda/atomic>
    #include <fstream>
    #include <iostream>
    #include <map>
    #include <mutex>
    #include <random>
    #include <sstream>
    float* cudaBuffer;
    extern "C" __global__ void cudaAdd(float* x) {
      __shared__ cub::BlockReduce<float, 64>::TempStorage storage;
      const float sum = cub::BlockReduce<float, 64>(storage).Sum(x[threadIdx.x]);
      cooperative_groups::this_thread_block().sync();
      cuda::atomic_ref<float, cuda::thread_scope_device>(*x).fetch_add(sum);
      assert(x);
      printf("%f", sum);
    }
    void task(int n) {
      static std::once_flag once;
      std::call_once(once, [] { cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20); });
      thrust::device_vector<float> scratch(n);
      std::map<int, std::string> names{{std::random_device()(), std::to_string(n)}};
      std::ostringstream text;
      text << std::chrono::steady_clock::now().time_since_epoch().count() << malloc(n);
      std::cerr << text.str() << std::endl;
      fprintf(stderr, "%s", getenv("X"));
      cudaAdd<<<1, 64>>>(scratch.data().get());
      if (n == 1) exit(1);
      if (n == 2) abort();
      if (n == 3) throw std::runtime_error("x");
    })"),
            "");
}

TEST(Screening, NamesImportsThatReachOutside) {
  for (const std::string name :
       {"fork", "system", "fopen", "socket", "write", "pthread_create", "sigaction", "dlsym",
        "mprotect", "cuLaunchKernel", "cudaGetDriverEntryPoint", "warplab_set_sampling",
        "cudaStreamSetAttribute", "cublasSgeam"}) {
    EXPECT_CONTAINS(screen_c("#define F " + name + "\nvoid F(); void* use = F;"), name);
  }
  EXPECT_CONTAINS(screen_cuda("#include <fstream>\nvoid f() { std::ofstream(\"x\") << 1; }"),
                  "a file stream");
}

TEST(Screening, RefusesDefinitionsOfTheRuntimeEvenHiddenOnes) {
  EXPECT_CONTAINS(screen_c("int cudaEventElapsedTime() { return 0; }"), "cudaEventElapsedTime");
  EXPECT_CONTAINS(screen_c("__attribute__((visibility(\"hidden\"))) int cudaFree() { return 0; }"),
                  "defines cudaFree");
}

TEST(Screening, RefusesAReadyMadeAlgorithmUnderAnyNameUnlessAllowed) {
  const std::string source = R"(
    #define THRUST_CUB_WRAPPED_NAMESPACE mine
    #include <cub/device/device_reduce.cuh>
    void sum(const float* in, int n, float* out, void* scratch, size_t bytes) {
      mine::cub::DeviceReduce::Sum(scratch, bytes, in, out, n);
    })";
  EXPECT_CONTAINS(screen_cuda(source), "ready-made");
  EXPECT_EQ(screen_cuda(source, {.allowed = {"cub"}}), "");
  EXPECT_EQ(screen_cuda(source, {.allowed = {"thrust"}}), "");
}

}  // namespace
}  // namespace warplab
