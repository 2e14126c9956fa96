// What a lab's checks work with: guarded buffers, and runs whose side effects are all inspected.
// The same calls serve a card and the emulator.
#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <typeinfo>
#include <vector>

#include "emulator/memory/stand_in.hpp"
#include "harness/errors.hpp"
#include "harness/generated.hpp"
#include "harness/random.hpp"
#include "harness/session.hpp"

namespace warplab {

// Around every buffer. Like kPoison, it is NaN as a float and, twice over, as a double.
inline constexpr std::uint32_t kGuard = 0xfffb6b6b;

// An output of at most this many elements, such as a sum, may depend on every block of a launch.
inline constexpr std::size_t kMostElementsOfASummary = 4096;

// How much of a large output is looked at.
enum class Scrutiny : std::uint8_t {
  kEveryElement,
  kSomeElements,    // on a card, once one call of the same kind has had every element checked
  kWhatWasWritten,  // after a sample
};

struct Placement {
  std::size_t shift = 0;  // elements past a 256-byte boundary
  bool host = false;
  // A large generated input takes memory on the emulator too, and is then far quicker to read.
  bool reread = false;
};

class Device {
 public:
  Device(Session& session, Verdict& verdict, std::uint64_t seed)
      : session_(session), verdict_(verdict), random_(seed) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  Random& random() { return random_; }
  Verdict& verdict() { return verdict_; }
  Session& session() { return session_; }

  // Frees every buffer, and names what comes next in failures: "n = 5".
  void begin(std::string scenario);
  void describe(std::string scenario) { scenario_ = std::move(scenario); }
  const std::string& scenario() const { return scenario_; }

  // The student must leave an input as it is, and stay out of the guards around every buffer.
  template <class T>
  Buffer<T> input(const char* name, const std::vector<T>& values, Placement placement = {}) {
    return place<T>(name, values.size(), Role::kInput, bytes_of(values), placement);
  }
  template <class T>
  Buffer<T> updated(const char* name, const std::vector<T>& values, Placement placement = {}) {
    return place<T>(name, values.size(), Role::kUpdated, bytes_of(values), placement);
  }
  // These three may have any size. From 4 MiB on they have no guards, and on the emulator the first
  // two take no memory.
  template <class T, class Number = T>
  Generated<T, Number> generated(const char* name, std::size_t count,
                                 Pattern pattern = Pattern::kUniform, Placement placement = {}) {
    const Buffer<T> buffer = place<T>(name, count, Role::kGenerated, {}, placement);
    return {buffer, generate(buffer.template as<std::byte>(), Filling::of<Number>(pattern))};
  }
  template <class T>
  Buffer<T> output(const char* name, std::size_t count, Placement placement = {}) {
    return place<T>(name, count, Role::kOutput, {}, placement);
  }
  // Working memory, whose contents are unset before each call.
  Buffer<std::byte> scratch(const char* name, std::size_t bytes) {
    return place<char>(name, bytes, Role::kScratch, {}, {}).as<std::byte>();
  }
  // Has no contents and no guards, so it costs nothing at any size.
  template <class T>
  Buffer<T> bare(const char* name, std::size_t count, Placement placement = {}) {
    return place<T>(name, count, Role::kBare, {}, placement);
  }

  struct GeneratedInput {
    Buffer<std::byte> buffer;
    std::shared_ptr<Filling> filling;
    bool is_guarded;
  };
  const std::vector<GeneratedInput>& generated_inputs() const { return generated_; }
  // What any right answer touches from end to end: those, and the outputs that are no summaries.
  const std::vector<Buffer<std::byte>>& covered() const { return covered_; }
  bool is_on_host(const Buffer<std::byte>& buffer) const {
    return on_host_.contains(buffer.address);
  }
  // If a call has run since they were made: gives the generated inputs new values, and makes
  // scratch and the outputs with guards unset again.
  void refresh();
  // Nothing for a buffer that has no StandIn.
  std::optional<emulator::StandIn::State> ask_stand_in(const Buffer<std::byte>& buffer);
  std::string gather(const Buffer<std::byte>& buffer, std::size_t element_bytes,
                     const std::vector<std::uint64_t>& positions);

  template <class T>
  std::vector<T> read(const Buffer<T>& buffer) {
    return values_from<T>(read_bytes({buffer.address, buffer.size * sizeof(T)}));
  }
  template <class T>
  void write(const Buffer<T>& buffer, const std::vector<T>& values) {
    write_bytes(buffer.address, bytes_of(values));
  }
  std::string read_bytes(const Region& region);
  void write_bytes(Address address, std::string_view bytes);

  SymbolInfo symbol(const std::string& name);
  std::vector<Region> student_allocations();

  // Fails the case on a CUDA error, an exception, a changed input or a broken guard. The
  // emulator's findings fail it too, but only after the case has looked at this run's output.
  Activity run(const Steps& steps, const RunSettings& settings = {});
  Activity run(const Step& step, const RunSettings& settings = {}) {
    return run(Steps{step}, settings);
  }
  // On the emulator, runs only some blocks. Fails the case only for a fault that it has witnessed.
  // Gives nothing, and starts over, if the sample went wrong in any other way.
  std::optional<Activity> sample(const Steps& steps, const RunSettings& settings);
  // For set-up that a benchmark's peers need as well.
  void run_in_each_module(Step step);
  // As run, but an exception is the caller's to judge.
  Activity try_run(const Steps& steps, const RunSettings& settings);

  // Of the last run. The trace is empty on a card.
  const Trace& trace() const { return trace_; }
  const std::string& printed() const { return printed_; }

  // Collects the emulator's findings, and throws if the case has any.
  void stop_at_findings();
  void gather_findings();
  const std::vector<Finding>& findings() const { return findings_; }

  // A fresh worker, without the findings of the old one.
  void start_over();

  // Until the next `begin`.
  Scrutiny scrutiny = Scrutiny::kEveryElement;
  std::deque<std::size_t> next_shifts;  // for the generated inputs and the outputs to come

 private:
  enum class Role : std::uint8_t { kInput, kGenerated, kUpdated, kOutput, kScratch, kBare };

  struct Guarded {
    std::string name;
    Role role;
    Address start;  // of the front guard
    std::size_t front_bytes;
    std::size_t bytes;
    std::size_t element_size;
    std::string image;  // guards included
  };

  template <class T>
  Buffer<T> place(const char* name, std::size_t count, Role role, std::string_view contents,
                  Placement placement) {
    const BufferName label{to_name(name), to_name(demangle(typeid(T).name())), sizeof(T)};
    return {allocate(name, label, count * sizeof(T), role, contents, placement), count, name};
  }
  Address allocate(const char* name, const BufferName& label, std::size_t bytes, Role role,
                   std::string_view contents, Placement placement);
  std::shared_ptr<const Filling> generate(const Buffer<std::byte>& buffer, const Filling& filling);
  void refill(const GeneratedInput& input);
  void fill(const Buffer<std::byte>& buffer, const Filling& filling);
  void make_unset(const Guarded& buffer);
  // Leaves the trace and the text of the task's last run as they are.
  void run_own(const Step& launch);
  void inspect(const Guarded& buffer);

  Session& session_;
  Verdict& verdict_;
  Random random_;
  std::string scenario_;
  std::vector<Guarded> guarded_;
  std::vector<GeneratedInput> generated_;
  std::vector<Buffer<std::byte>> covered_;
  Buffer<std::byte> gathered_;
  bool is_fresh_ = true;
  std::set<Address> stand_ins_;
  std::set<Address> on_host_;
  std::set<Address> reread_;
  bool in_doubt_ = false;
  Trace trace_;
  std::string printed_;
  std::vector<Finding> findings_;
};

}  // namespace warplab
