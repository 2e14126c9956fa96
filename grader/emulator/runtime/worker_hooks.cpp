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
extern "C" void warplab_set_sampling(std::uint64_t sample_work, std::uint64_t work_limit) {
  const ApiCall call(__func__);
  call.runtime.launch_defaults.sample_work = sample_work;
  call.runtime.launch_defaults.work_limit = work_limit != 0 ? work_limit : kDefaultWorkLimit;
}
