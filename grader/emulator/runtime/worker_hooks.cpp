// What the grading worker may tell the emulator. It finds these with dlsym; NVIDIA's runtime has
// none of them.
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

// Names a typed part of an allocation. What lies outside it is then out of bounds.
extern "C" void warplab_name_buffer(const void* data, size_t bytes, const char* name,
                                    const char* element_type, size_t element_size) {
  ApiCall(__func__).runtime.memory().name_buffer(address_of(data), bytes / element_size, name,
                                                 {element_type, element_size});
}

extern "C" void warplab_mark_unset(void* data, size_t bytes) {
  ApiCall(__func__).runtime.memory().mark_unset(address_of(data), bytes);
}

// The student's function has returned.
extern "C" void warplab_end_call() {
  const ApiCall call(__func__);
  call.runtime.unawaited.clear();
  call.runtime.flush_device_output();
  call.runtime.reporter.flush();
}

extern "C" void warplab_report_leaks() { ApiCall(__func__).runtime.report_leaks(); }

extern "C" void warplab_set_schedule_seed(std::uint64_t seed) {
  ApiCall(__func__).runtime.launch_defaults.schedule_seed = seed;
}

// 0 and 0 mean whole grids and the usual limit.
extern "C" void warplab_set_sampling(std::uint64_t sample_work, std::uint64_t work_limit,
                                     bool finds_overflow) {
  const ApiCall call(__func__);
  Launch& defaults = call.runtime.launch_defaults;
  defaults.sample_work = sample_work;
  defaults.work_limit = work_limit != 0 ? work_limit : kDefaultWorkLimit;
  defaults.finds_overflow = finds_overflow;
  // A sample touches little of what is allocated.
  call.runtime.memory().set_cap(sample_work != 0 ? SIZE_MAX : kDeviceMemoryBytes);
}

extern "C" void warplab_stand_in(const void* named_buffer, const StandIn::Contents* contents) {
  ApiCall(__func__).runtime.memory().stand_in_for(address_of(named_buffer), *contents);
}

extern "C" void warplab_ask_stand_in(const void* named_buffer, StandIn::State* state) {
  const Allocation* allocation = ApiCall(__func__).runtime.memory().find(address_of(named_buffer));
  if (allocation != nullptr && allocation->stand_in) *state = allocation->stand_in->state();
}

extern "C" void warplab_ask_time_in_calls(double* seconds) {
  *seconds = std::chrono::duration<double>(ApiCall(__func__).runtime.time_in_calls).count();
}
