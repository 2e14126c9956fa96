// Runs one kernel of kernels.h with PoCL, from its folder:  warplab-pocl NAME
// Prints the sum of its outputs, and the seconds of its second launch: the first one compiles it.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <fmt/core.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <chrono>
#include <numeric>

#include "workloads.hpp"

namespace {

cl::Platform find_pocl() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language") return platform;
  }
  throw std::runtime_error("OpenCL has no PoCL platform");
}

void run(const Workload& work) {
  cl::Platform::setDefault(find_pocl());
  const cl::Program program("#include \"kernels.cl\"");
  program.build("-I.");
  std::vector<float> inputs = work.inputs();
  std::vector<float> outputs(work.outputs());
  const cl::Buffer a(inputs.begin(), inputs.end(), true);
  const cl::Buffer b(inputs.begin(), inputs.end(), true);
  const cl::Buffer out(outputs.begin(), outputs.end(), false);
  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, int> kernel(program,
                                                                    std::string(work.kernel));
  const cl::EnqueueArgs shape({std::size_t{work.blocks[0]} * work.threads[0],
                               std::size_t{work.blocks[1]} * work.threads[1]},
                              {work.threads[0], work.threads[1]});
  kernel(shape, a, b, out, work.n).wait();
  const auto start = std::chrono::steady_clock::now();
  kernel(shape, a, b, out, work.n).wait();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  cl::copy(out, outputs.begin(), outputs.end());
  fmt::print("{} {}\n", std::accumulate(outputs.begin(), outputs.end(), 0.0), time.count());
}

}  // namespace

int main(int, char** argv) {
  try {
    run(*std::ranges::find(kWorkloads, std::string_view(argv[1]), &Workload::kernel));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
