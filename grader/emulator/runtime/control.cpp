#include "emulator/runtime/control.hpp"

#include <cmath>

#include "emulator/runtime/host_findings.hpp"
#include "emulator/runtime/runtime.hpp"
#include "support/files.hpp"

namespace warplab::emulator {
namespace {

class RuntimeControl final : public Control {
 public:
  int shared_file() const override { return runtime_.memory().shared_file().descriptor(); }
  void connect(host::Connection& program, bool is_task) override {
    runtime_.program.connect(program);
    if (!is_task) runtime_.serve_standalone_program();
  }
  void interrupt() override { runtime_.watch.should_stop = true; }
  void add_image(const host::Image& image, const std::string& path) override {
    runtime_.sites.add_image(image, path);
    const std::string bytes = read_file(path);
    runtime_.can_make_streams |=
        bytes.contains("cudaStreamCreate") || bytes.contains("cudaGraphAdd");
  }
  void enter(const host::Stack& stack) override {
    runtime_.program.caller = runtime_.sites.site_of(stack);
  }
  void leave() override { runtime_.program.caller = 0; }

  std::vector<std::uint32_t> parameter_sizes(const void* kernel) override {
    std::vector<std::uint32_t> sizes;
    try {
      for (const Parameter& parameter : runtime_.registry.kernel(kernel).code->parameters)
        sizes.push_back(parameter.size);
    } catch (...) {
      // The launch itself fails in the same way, and says so.
    }
    return sizes;
  }

  void report_touch(const host::Touch& touch) override { report(explain_touch(runtime_, touch)); }
  void report_overrun(const host::Touch& touch, const host::HostBuffer& buffer) override {
    report(explain_overrun(runtime_, touch, buffer, "host code"));
  }
  void report_fault(std::uint64_t address) override { report(explain_fault(runtime_, address)); }
  void report_stuck_host_function() override {
    runtime_.refuse("a host function that is still running 30 seconds after the next CUDA call",
                    runtime_.program.caller);
  }

  void end_call() override {
    // The timer is stopped by one more call.
    runtime_.timeline.spend_on_host("launches", 0, estimate::emulated_card().launch_call_seconds);
    runtime_.wait_for(runtime_.context.order.everything());
    runtime_.flush_device_output();
    runtime_.report_estimate();
    runtime_.launch_defaults.is_estimated = false;
    runtime_.reporter.flush();
  }
  void end_program(bool succeeded) override { runtime_.end_program(succeeded); }
  void report_leaks() override { runtime_.report_leaks(); }

  void note_host_code(double seconds) override {
    // Less is mostly this machine's noise, which would drown the times of short kernels.
    constexpr double kShortestSeconds = 2e-3;
    if (seconds >= kShortestSeconds && std::isfinite(seconds))
      runtime_.timeline.spend_on_host("host-code", runtime_.program.caller, seconds);
  }
  void start_estimate(bool head_start) override {
    const estimate::Card& card = estimate::emulated_card();
    runtime_.launch_defaults.is_estimated = true;
    runtime_.gpu.empty_caches();
    runtime_.timeline.restart(
        head_start ? kFlushedCaches * card.l2_bytes / card.read_bytes_per_second : 0);
    runtime_.timeline.place({.seconds = head_start ? card.event_seconds : 0}, 0, 0, "the timer", 0);
    if (!head_start) runtime_.timeline.spend_on_host("copies", 0, card.cold_host_seconds);
  }

  void set_sampling(const Sampling& sampling) override {
    Launch& defaults = runtime_.launch_defaults;
    defaults.schedule_seed = sampling.schedule_seed;
    defaults.sample_work = sampling.sample_work;
    defaults.work_limit = sampling.work_limit != 0 ? sampling.work_limit : kDefaultWorkLimit;
    defaults.finds_overflow = sampling.finds_overflow;
    // A sample touches little of what is allocated.
    runtime_.memory().set_cap(sampling.sample_work != 0 ? SIZE_MAX : kDeviceMemoryBytes);
  }

  std::uint64_t allocate_host(std::size_t bytes) override { return runtime_.given.allocate(bytes); }
  void release_host_memory() override { runtime_.given.release_all(); }
  void name_buffer(host::Range range, const std::string& name, const std::string& element_type,
                   std::size_t element_size) override {
    const ElementType element{element_type, element_size};
    runtime_.given.name({range.begin, range.size}, name, element);
    runtime_.memory().name_buffer(range.begin, range.size / element_size, name, element);
  }
  void mark_unset(host::Range range) override {
    runtime_.memory().mark_unset(range.begin, range.size);
  }
  void stand_in(std::uint64_t named_buffer, StandIn::Contents contents) override {
    runtime_.memory().stand_in_for(named_buffer, std::move(contents));
  }
  StandIn::State ask_stand_in(std::uint64_t named_buffer) override {
    const Allocation* allocation = runtime_.memory().find(named_buffer);
    return allocation != nullptr && allocation->stand_in ? allocation->stand_in->state()
                                                         : StandIn::State{};
  }

 private:
  void report(const std::optional<Finding>& finding) {
    if (finding) runtime_.reporter.report_at(runtime_.program.caller, *finding);
  }

  Runtime& runtime_ = Runtime::instance();
};

}  // namespace
}  // namespace warplab::emulator

warplab::emulator::Control* warplab_emulator_control() {
  static warplab::emulator::RuntimeControl control;
  return &control;
}
