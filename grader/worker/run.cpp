#include "worker/run.hpp"

#include <cstdio>
#include <deque>

#include "worker/account.hpp"
#include "worker/bytes.hpp"
#include "worker/code.hpp"
#include "worker/runtime.hpp"
#include "worker/stopwatch.hpp"

namespace warplab {
namespace {

void* as_pointer(Address address) { return reinterpret_cast<void*>(address); }

void end_call() {
  if (emulator::Control* emulator = emulator_control()) emulator->end_call();
  if (HostProcess* host = host_process()) host->catch_up();
}

void perform(const Step& step, Activity& activity, std::deque<DeviceBytes>& uploads) {
  const auto& values = step.arguments;
  switch (step.kind) {
    case Step::Kind::kCall:
      // The first step that went wrong is the one to tell of.
      if (const host::CallOutcome outcome = call_function(step);
          activity.end == Activity::End::kReturned) {
        static_cast<host::CallOutcome&>(activity) = outcome;
      }
      break;
    case Step::Kind::kLaunch:
      if (!launch_kernel(step)) activity.end = Activity::End::kNoSuchFunction;
      break;
    case Step::Kind::kCopy:
      check(cudaMemcpyAsync(as_pointer(values[0]), as_pointer(values[1]), values[2],
                            cudaMemcpyDeviceToDevice, nullptr));
      break;
    case Step::Kind::kUpload:
      ++account().usage.allocations;
      check(cudaMemcpy(uploads.emplace_back(values[1]).data(), as_pointer(values[0]), values[1],
                       cudaMemcpyHostToDevice));
      break;
  }
}

void apply_settings(const RunSettings& settings) {
  account().settings = settings;
  if (emulator::Control* emulator = emulator_control()) {
    emulator->set_sampling({settings.schedule_seed, settings.sample_work, settings.work_limit,
                            settings.finds_overflow});
  }
}

}  // namespace

Activity run_steps(const RunSettings& settings, const std::vector<Step>& steps) {
  Activity activity;
  std::deque<DeviceBytes> uploads;
  const auto work = [&] {
    for (const Step& step : steps) perform(step, activity, uploads);
  };
  account().usage = {};
  apply_settings(settings);
  try {
    if (settings.clock == Clock::kNone) {
      work();
      std::fputc(kReturnMark, stdout);
      std::fflush(stdout);
    } else {
      activity.seconds = time_work(settings.clock, work);
    }
    end_call();
    check(REAL(cudaGetLastError)());
    check(REAL(cudaDeviceSynchronize)());
  } catch (const CudaError& error) {
    end_call();
    activity.cuda_error = error.status;
    activity.message = to_name(error.what());
  }
  std::fflush(stdout);
  activity.usage = account().usage;
  apply_settings({});
  return activity;
}

}  // namespace warplab
