#include "worker/account.hpp"

#include <algorithm>

#include "worker/bytes.hpp"

namespace warplab {

Account& account() {
  // Never destroyed: a module's static destructors may still call the runtime.
  static Account* const kept = new Account;
  return *kept;
}

namespace costs {
namespace {

bool is_captured(const Call& call) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return account().open_captures > 0 && call.stream != nullptr &&
         REAL(cudaStreamIsCapturing)(call.stream, &status) == cudaSuccess &&
         status != cudaStreamCaptureStatusNone;
}

// What can be queued, and so captured.
void add_work(const Call& call, const Usage& work) {
  Usage& total = is_captured(call) ? account().captured : account().usage;
  for (const auto count : {&Usage::launches, &Usage::host_bytes, &Usage::device_bytes}) {
    total.*count += work.*count;
  }
  for (const auto most : {&Usage::threads, &Usage::dynamic_shared_bytes})
    total.*most = std::max(total.*most, work.*most);
}

cudaError_t run_kernels(const Call& call, const Usage& work) {
  add_work(call, work);
  const bool is_dropped =
      account().settings.drop_launches && work.launches > 0 && !is_captured(call);
  return is_dropped ? cudaSuccess : call.make();
}

cudaError_t move_bytes(const Call& call, const Usage& work) {
  add_work(call, work);
  return call.make();
}

bool is_on_device(const void* pointer) {
  cudaPointerAttributes attributes{};
  return pointer == kOnDevice ||
         (REAL(cudaPointerGetAttributes)(&attributes, pointer) == cudaSuccess &&
          attributes.type == cudaMemoryTypeDevice);
}

cudaError_t note_allocation(cudaError_t status, void* const* pointer, std::size_t bytes) {
  if (status == cudaSuccess && *pointer != nullptr) {
    account().device_allocations[reinterpret_cast<Address>(*pointer)] = bytes;
    account().usage.allocated_bytes += bytes;
  }
  // At once, because the code may well exit now.
  if (status == cudaErrorMemoryAllocation && account().channel != nullptr) {
    account().channel->write_all(bytes_of(Reply{kNoRoomNotice, bytes}));
  }
  return status;
}

}  // namespace

// A module's kernel must not take the place of one of the grader's by sharing its name.
cudaError_t note_kernel(const Call& call, const char* name, const void* handle) {
  account().kernels.emplace(name, handle);
  return call.make();
}

cudaError_t note_variable(const Call& call, const char* name, const Account::Variable& variable) {
  account().variables[name] = variable;
  return call.make();
}

cudaError_t launch(const Call& call, dim3 grid, dim3 block, std::size_t shared_bytes) {
  const std::uint64_t threads =
      std::uint64_t{grid.x} * grid.y * grid.z * block.x * block.y * block.z;
  return run_kernels(call,
                     {.launches = 1, .dynamic_shared_bytes = shared_bytes, .threads = threads});
}

cudaError_t launch(const Call& call, const cudaLaunchConfig_t* shape) {
  return launch({call.make, shape->stream}, shape->gridDim, shape->blockDim,
                shape->dynamicSmemBytes);
}

cudaError_t allocate(const Call& call, void* const* pointer, std::size_t bytes) {
  if (++account().usage.allocations == account().settings.failing_allocation)
    return cudaErrorMemoryAllocation;
  return note_allocation(call.make(), pointer, bytes);
}

// It is listed with no size: it can leak, but is not the device's.
cudaError_t allocate_for_both(const Call& call, void* const* pointer, std::size_t bytes) {
  ++account().usage.allocations;
  return note_allocation(pin(call, bytes), pointer, 0);
}

cudaError_t pin(const Call& call, std::size_t bytes) {
  account().usage.host_bytes += bytes;
  return call.make();
}

cudaError_t release(const Call& call, const void* pointer) {
  const cudaError_t status = call.make();
  if (status == cudaSuccess) account().device_allocations.erase(reinterpret_cast<Address>(pointer));
  return status;
}

// The stated direction is not trusted: the runtime ignores it too.
cudaError_t copy(const Call& call, const void* to, const void* from, std::size_t bytes,
                 cudaMemcpyKind kind) {
  if ((kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) && is_on_device(to) &&
      is_on_device(from))
    return fill(call, 2 * bytes);
  return move_bytes(call, {.host_bytes = bytes});
}

cudaError_t fill(const Call& call, std::size_t bytes) {
  return move_bytes(call, {.device_bytes = bytes});
}

// On a card every stream is made a blocking one, so that the timer's events enclose its work.
cudaError_t create_stream(const Call& call, unsigned& flags) {
  if (emulator_control() == nullptr) flags = cudaStreamDefault;
  return call.make();
}

cudaError_t begin_capture(const Call& call) {
  const cudaError_t status = call.make();
  if (status == cudaSuccess && account().open_captures++ == 0) account().captured = {};
  return status;
}

// Captures that overlap are each charged with the work of all.
cudaError_t end_capture(const Call& call, const cudaGraph_t* graph) {
  const cudaError_t status = call.make();
  if (status != cudaSuccess) return status;
  --account().open_captures;
  if (graph != nullptr) account().graphs[*graph] = account().captured;
  return status;
}

cudaError_t instantiate(const Call& call, const cudaGraphExec_t* ready, cudaGraph_t graph) {
  const cudaError_t status = call.make();
  if (status == cudaSuccess) account().graphs[*ready] = account().graphs[graph];
  return status;
}

cudaError_t launch_graph(const Call& call, cudaGraphExec_t ready) {
  return run_kernels(call, account().graphs[ready]);
}

}  // namespace costs
}  // namespace warplab
