// Streams and events. Their work is already done, so waiting only delivers its output and errors.
#include <algorithm>

#include "emulator/runtime/card.hpp"
#include "emulator/runtime/runtime.hpp"

using namespace warplab::emulator;

namespace {

Event& event_of(ApiCall& call, cudaEvent_t handle) {
  const auto entry = call.runtime.context.events.find(handle);
  require(entry != call.runtime.context.events.end(), cudaErrorInvalidResourceHandle,
          "The event was never created, or is already destroyed.");
  return entry->second;
}

cudaError_t wait_for_stream(const char* name, cudaStream_t stream) {
  return api_call(name, [&](ApiCall& call) {
    call.runtime.require_uncaptured(stream, name);
    call.runtime.synchronize();
  });
}

cudaError_t wait_for_event(const char* name, cudaEvent_t event) {
  return api_call(name, [&](ApiCall& call) {
    if (event_of(call, event).recorded_at) call.runtime.synchronize();
  });
}

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
  return api_call("cudaStreamCreate", [&](ApiCall& call) {
    require(flags <= cudaStreamNonBlocking, cudaErrorInvalidValue,
            "The flag is cudaStreamDefault or cudaStreamNonBlocking.");
    result(pStream) = call.runtime.new_handle<cudaStream_t>();
    call.runtime.context.streams[*pStream] = {flags,
                                              std::clamp(priority, kGreatestStreamPriority, 0)};
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return cudaStreamCreateWithPriority(pStream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(__func__, [&](ApiCall& call) {
    require(address_of(stream) > address_of(cudaStreamPerThread) &&
                call.runtime.context.streams.erase(stream) == 1,
            cudaErrorInvalidResourceHandle,
            "The stream is the default one, was never created, or is already destroyed.");
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for_stream(__func__, stream); }

cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for_stream(__func__, stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call(__func__, [&](ApiCall& call) {
    Context& context = call.runtime.context;
    Stream& waiter = call.runtime.stream(stream);
    const Event& awaited = event_of(call, event);
    context.order.wait(stream, awaited.progress);
    context.order.mark(stream, waiter.is_blocking());
    // Waiting for an event of a capture that is still open joins that capture.
    for (const auto& entry : context.streams) {
      if (awaited.capture && entry.second.capture == awaited.capture)
        waiter.capture = awaited.capture;
    }
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return api_call(__func__,
                  [&](ApiCall& call) { result(flags) = call.runtime.stream(hStream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
  return api_call(__func__,
                  [&](ApiCall& call) { result(priority) = call.runtime.stream(hStream).priority; });
}

// These tune the L2 cache and scheduling, and change no result.
cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaStreamAttrID,
                                   const cudaStreamAttrValue*) {
  return api_call(__func__, [&](ApiCall& call) { call.runtime.stream(hStream); });
}

cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
  if (leastPriority != nullptr) *leastPriority = 0;
  if (greatestPriority != nullptr) *greatestPriority = kGreatestStreamPriority;
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  const cudaError_t status = wait_for_stream(__func__, stream);
  if (status == cudaSuccess) fn(userData);
  return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned /*flags*/) {
  const cudaError_t status = wait_for_stream(__func__, stream);
  if (status != cudaErrorInvalidResourceHandle) callback(stream, status, userData);
  return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call("cudaEventCreate", [&](ApiCall& call) {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess),
            cudaErrorInvalidValue, "The flags are not those of an event.");
    result(event) = call.runtime.new_handle<cudaEvent_t>();
    call.runtime.context.events[*event] = {flags};
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(__func__, [&](ApiCall& call) {
    event_of(call, event);
    call.runtime.context.events.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call(__func__, [&](ApiCall& call) {
    const Stream& source = call.runtime.stream(stream);
    Event& marked = event_of(call, event);
    marked.capture = source.capture;
    if (source.capture) return;
    marked.recorded_at = std::chrono::steady_clock::now();
    marked.progress = call.runtime.context.order.mark(stream, source.is_blocking());
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return api_call(__func__, [](ApiCall&) { throw Refusal{"events as nodes of a graph"}; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for_event(__func__, event); }

cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for_event(__func__, event); }

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return api_call("cudaEventElapsedTime", [&](ApiCall& call) {
    const Event& first = event_of(call, start);
    const Event& last = event_of(call, end);
    if (!first.recorded_at || !last.recorded_at ||
        ((first.flags | last.flags) & cudaEventDisableTiming) != 0) {
      throw ApiFailure{cudaErrorInvalidResourceHandle,
                       "Both events must be recorded, and made without cudaEventDisableTiming."};
    }
    result(ms) =
        std::chrono::duration<float, std::milli>(*last.recorded_at - *first.recorded_at).count();
  });
}
