#include "worker/run.hpp"

#include <cstdio>
#include <deque>
#include <typeinfo>

#include "worker/bytes.hpp"
#include "worker/code.hpp"
#include "worker/ledger.hpp"
#include "worker/runtime.hpp"
#include "worker/stopwatch.hpp"

namespace warplab {
namespace {

void* as_pointer(Address address) { return reinterpret_cast<void*>(address); }

void call_and_catch(const Step& step, Activity& activity) {
  try {
    if (!call_function(step, activity.returned)) activity.end = Activity::End::kNoSuchFunction;
  } catch (const std::exception& error) {
    activity.end = Activity::End::kThrew;
    activity.message = to_name(error.what());
    activity.exception_type = to_name(typeid(error).name());
  }
}

void perform(const Step& step, Activity& activity, std::deque<DeviceBytes>& uploads) {
  const auto& values = step.arguments;
  switch (step.kind) {
    case Step::Kind::kCall:
      call_and_catch(step, activity);
      break;
    case Step::Kind::kLaunch:
      if (!launch_kernel(step)) activity.end = Activity::End::kNoSuchFunction;
      break;
    case Step::Kind::kCopy:
      check(cudaMemcpyAsync(as_pointer(values[0]), as_pointer(values[1]), values[2],
                            cudaMemcpyDeviceToDevice, nullptr));
      break;
    case Step::Kind::kUpload:
      ++ledger().usage.allocations;
      check(cudaMemcpy(uploads.emplace_back(values[1]).data(), as_pointer(values[0]), values[1],
                       cudaMemcpyHostToDevice));
      break;
  }
}

void apply_settings(const RunSettings& settings) {
  ledger().settings = settings;
  tell_emulator("warplab_set_schedule_seed", settings.schedule_seed);
  tell_emulator("warplab_set_sampling", settings.sample_work, settings.work_limit,
                settings.finds_overflow);
}

}  // namespace

Activity run_steps(const RunSettings& settings, const std::vector<Step>& steps) {
  Activity activity;
  std::deque<DeviceBytes> uploads;
  const auto work = [&] {
    for (const Step& step : steps) perform(step, activity, uploads);
  };
  ledger().usage = {};
  apply_settings(settings);
  try {
    if (settings.clock == Clock::kNone) {
      work();
      std::fputc(kReturnMark, stdout);
    } else {
      activity.seconds = time_work(settings.clock, work);
    }
    tell_emulator("warplab_end_call");
    check(REAL(cudaGetLastError)());
    check(REAL(cudaDeviceSynchronize)());
  } catch (const CudaError& error) {
    tell_emulator("warplab_end_call");
    activity.cuda_error = error.status;
    activity.message = to_name(error.what());
  }
  std::fflush(stdout);
  activity.usage = ledger().usage;
  apply_settings({});
  return activity;
}

}  // namespace warplab
