#include "harness/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace warplab {
namespace {

// A whole block of 1,024 threads can run past the end and still land in the guard.
constexpr std::size_t kGuardBytes = 4096;
// Smaller buffers stay real memory, in which the emulator finds races too.
constexpr std::size_t kFewestBytesOfStandIn = std::size_t{4} << 20;

std::string repeated(std::uint32_t word, std::size_t bytes) {
  const std::vector<std::uint32_t> words(bytes / sizeof word + 1, word);
  return std::string(bytes_of(words).substr(0, bytes));
}

std::uint64_t instructions_in(const Trace& trace) {
  std::uint64_t total = 0;
  for (const KernelRun& kernel : trace.kernels) total += kernel.counts.instructions;
  return total;
}

}  // namespace

void Device::begin(std::string scenario) {
  stop_at_findings();
  if (session_.has_sampled()) start_over();
  guarded_.clear();
  generated_.clear();
  covered_.clear();
  next_shifts.clear();
  gathered_ = {};
  is_fresh_ = true;
  stand_ins_.clear();
  on_host_.clear();
  reread_.clear();
  scrutiny = Scrutiny::kEveryElement;
  scenario_ = std::move(scenario);
  session_.request({Operation::kReleaseAll});
}

void Device::start_over() {
  session_.close();
  session_.take_trace();
  findings_.clear();
  in_doubt_ = false;
  guarded_.clear();
}

Address Device::allocate(const char* name, const BufferName& label, std::size_t bytes, Role role,
                         std::string_view contents, Placement placement) {
  const bool may_be_large = role == Role::kGenerated || role == Role::kOutput;
  if (may_be_large && !next_shifts.empty()) {
    placement.shift = next_shifts.front();
    next_shifts.pop_front();
  }
  const std::size_t front_bytes = kGuardBytes + placement.shift * label.element_size;
  const Operation operation = placement.host ? Operation::kAllocateHost : Operation::kAllocate;
  const Address start =
      session_.request({.operation = operation, .bytes = front_bytes + bytes + kGuardBytes})
          .reply.address;
  const Buffer<std::byte> buffer{start + front_bytes, bytes, name};
  const bool is_guarded = role != Role::kBare && (bytes < kFewestBytesOfStandIn ||
                                                  !(may_be_large || role == Role::kScratch));
  if (is_guarded) {
    std::string image = repeated(kGuard, front_bytes);
    image += role == Role::kInput || role == Role::kUpdated ? contents : repeated(kPoison, bytes);
    image += repeated(kGuard, kGuardBytes);
    write_bytes(start, image);
    guarded_.push_back(
        {name, role, start, front_bytes, bytes, label.element_size, std::move(image)});
  }
  if (placement.reread) reread_.insert(buffer.address);
  if (placement.host) on_host_.insert(buffer.address);
  if (session_.job().emulated)
    session_.request({Operation::kName, buffer.address, bytes}, bytes_of(label));
  if (is_guarded) {
    make_unset(guarded_.back());
  } else if (role == Role::kOutput) {
    fill(buffer, bytes % 4 == 0 && buffer.address % 4 == 0 ? Filling::of<int>(Pattern::kPoisoned)
                                                           : Filling::of<char>(Pattern::kPoisoned));
  }
  if (role == Role::kGenerated ||
      (role == Role::kOutput && bytes > kMostElementsOfASummary * label.element_size))
    covered_.push_back(buffer);
  return buffer.address;
}

void Device::make_unset(const Guarded& buffer) {
  if (buffer.role != Role::kOutput && buffer.role != Role::kScratch) return;
  const Address address = buffer.start + buffer.front_bytes;
  if (!is_fresh_) write_bytes(address, repeated(kPoison, buffer.bytes));
  if (session_.job().emulated) session_.request({Operation::kMarkUnset, address, buffer.bytes});
}

std::shared_ptr<const Filling> Device::generate(const Buffer<std::byte>& buffer,
                                                const Filling& filling) {
  refill(generated_.emplace_back(buffer, std::make_shared<Filling>(filling),
                                 buffer.size < kFewestBytesOfStandIn));
  return generated_.back().filling;
}

void Device::refill(const GeneratedInput& input) {
  input.filling->seed = random_.bits();
  if (!input.is_guarded && !(session_.job().emulated && reread_.contains(input.buffer.address)))
    return fill(input.buffer, *input.filling);
  std::string bytes(input.buffer.size, '\0');
  fill_numbers(bytes.data(), bytes.size(), *input.filling);
  write_bytes(input.buffer.address, bytes);
}

void Device::refresh() {
  if (is_fresh_) return;
  for (const GeneratedInput& input : generated_) refill(input);
  for (const Guarded& buffer : guarded_) make_unset(buffer);
  is_fresh_ = true;
}

void Device::fill(const Buffer<std::byte>& buffer, const Filling& filling) {
  if (is_on_host(buffer)) {
    session_.request({Operation::kFillHost, buffer.address, buffer.size}, bytes_of(filling));
  } else if (session_.job().emulated) {
    session_.request({Operation::kStandIn, buffer.address}, bytes_of(filling));
    stand_ins_.insert(buffer.address);
  } else {
    const Entry<void(void*, std::uint64_t, Filling)> probe("probe_fill");
    run_own(
        probe.launch(covering(buffer.size / filling.number_bytes), buffer, buffer.size, filling));
  }
}

std::string Device::gather(const Buffer<std::byte>& buffer, std::size_t element_bytes,
                           const std::vector<std::uint64_t>& positions) {
  const std::size_t start = bytes_of(positions).size();
  const std::size_t bytes = positions.size() * element_bytes;
  if (gathered_.size < start + bytes) gathered_ = bare<std::byte>("samples", start + bytes);
  write_bytes(gathered_.address, bytes_of(positions));
  const Entry<void(void*, void*, void*, std::uint64_t, std::uint64_t)> probe("probe_gather");
  run_own(probe.launch(covering(positions.size()), buffer, gathered_,
                       Buffer<std::byte>{gathered_.address + start}, positions.size(),
                       element_bytes));
  return read_bytes({gathered_.address + start, bytes});
}

void Device::run_own(const Step& launch) {
  stop_at_findings();
  const Activity activity = session_.run({launch}, {});
  session_.take_trace();
  if (activity.cuda_error != 0) throw CaseFailure("cuda-error", from_name(activity.message));
}

std::optional<emulator::StandIn::State> Device::ask_stand_in(const Buffer<std::byte>& buffer) {
  if (!stand_ins_.contains(buffer.address)) return std::nullopt;
  return value_from<emulator::StandIn::State>(
      session_.request({Operation::kAskStandIn, buffer.address}).payload);
}

std::string Device::read_bytes(const Region& region) {
  std::string bytes = session_.request({Operation::kRead, region.address, region.bytes}).payload;
  if (bytes.size() != region.bytes) throw CaseFailure("crash", "the worker was damaged");
  return bytes;
}

void Device::write_bytes(Address address, std::string_view bytes) {
  session_.request({Operation::kWrite, address}, bytes);
  for (Guarded& buffer : guarded_) {
    const Address offset = address - buffer.start;
    if (offset < buffer.image.size()) buffer.image.replace(offset, bytes.size(), bytes);
  }
}

SymbolInfo Device::symbol(const std::string& name) {
  return value_from<SymbolInfo>(session_.request({Operation::kFindSymbol}, name).payload);
}

std::vector<Region> Device::student_allocations() {
  return values_from<Region>(session_.request({Operation::kListAllocations}).payload);
}

void Device::gather_findings() {
  Trace more = session_.take_trace();
  in_doubt_ |=
      std::erase_if(more.findings, [](const Finding& one) { return one.kind == "doubt"; }) > 0;
  findings_.insert(findings_.end(), more.findings.begin(), more.findings.end());
  verdict_.unsupported.insert(verdict_.unsupported.end(), more.unsupported.begin(),
                              more.unsupported.end());
  printed_ += session_.take_output();
  if (!more.kernels.empty() || !more.estimate.card.empty()) trace_ = std::move(more);
}

void Device::stop_at_findings() {
  gather_findings();
  if (!findings_.empty()) throw CaseFailure(findings_.front().kind, findings_.front().message);
}

Activity Device::try_run(const Steps& steps, const RunSettings& settings) {
  stop_at_findings();
  is_fresh_ = false;
  trace_ = {};
  printed_.clear();
  const Activity activity = session_.run(steps, settings);
  gather_findings();
  if (activity.cuda_error != 0) throw CaseFailure("cuda-error", from_name(activity.message));
  if (activity.end == Activity::End::kNoSuchFunction) {
    throw CaseFailure("missing-function", "your file does not define " +
                                              demangle(from_name(steps.front().name)) +
                                              " as the interface declares it");
  }
  for (const Guarded& buffer : guarded_) inspect(buffer);
  if (verdict_.timings.empty() && steps.front().kind == Step::Kind::kCall &&
      settings.sample_work == 0 &&
      instructions_in(trace_) > instructions_in(verdict_.typical_call)) {
    verdict_.typical_call = trace_;
  }
  return activity;
}

Activity Device::run(const Steps& steps, const RunSettings& settings) {
  const Activity activity = try_run(steps, settings);
  if (activity.end == Activity::End::kThrew) {
    throw CaseFailure("crash", "the call threw " + demangle(from_name(activity.exception_type)) +
                                   ": " + from_name(activity.message));
  }
  return activity;
}

std::optional<Activity> Device::sample(const Steps& steps, const RunSettings& settings) {
  std::optional<Activity> activity;
  try {
    activity = run(steps, settings);
  } catch (const CaseFailure&) {
    // Code may fail merely because blocks were left out. A whole run will tell.
  }
  stop_at_findings();
  if (activity && !in_doubt_) return activity;
  start_over();
  return std::nullopt;
}

void Device::run_in_each_module(Step step) {
  for (std::size_t module = 0; module < session_.job().modules.size(); ++module) {
    step.module = module;
    run(step);
  }
}

void Device::inspect(const Guarded& buffer) {
  const std::size_t end = buffer.front_bytes + buffer.bytes;
  const auto first_change = [&](std::size_t from, std::size_t to) {
    const std::string now = read_bytes({buffer.start + from, to - from});
    if (buffer.image.compare(from, to - from, now) == 0) return to;
    return from + (std::mismatch(now.begin(), now.end(), &buffer.image[from]).first - now.begin());
  };
  const bool is_input = buffer.role == Role::kInput || buffer.role == Role::kGenerated;
  const std::size_t kept = is_input ? end : buffer.front_bytes;
  std::size_t changed = first_change(0, kept);
  if (changed == kept) changed = first_change(end, buffer.image.size());
  if (changed == buffer.image.size()) return;
  if (changed < buffer.front_bytes) {
    throw CaseFailure("out-of-bounds",
                      "memory before the start of " + buffer.name + " was written");
  }
  const std::string element = with_commas((changed - buffer.front_bytes) / buffer.element_size);
  if (changed < end) {
    throw CaseFailure("input-changed",
                      fmt::format("{}[{}] is an input, and was changed", buffer.name, element));
  }
  throw CaseFailure("out-of-bounds",
                    fmt::format("{0}[{1}] was written, but {0} has {2} elements", buffer.name,
                                element, with_commas(buffer.bytes / buffer.element_size)));
}

}  // namespace warplab
