// Streams and events. Their work is already done, so waiting changes only the record of order, and
// delivers the work's output and errors.
#include <algorithm>

#include "emulator/runtime/card.hpp"
#include "emulator/runtime/graphs.hpp"

using namespace warplab::emulator;

namespace {

Event& event_of(ApiCall& call, cudaEvent_t handle) {
  const auto entry = call.runtime.context.events.find(handle);
  require(entry != call.runtime.context.events.end(), cudaErrorInvalidResourceHandle,
          "The event was never created, or is already destroyed.");
  return entry->second;
}

const Event& event_to_wait_for(ApiCall& call, cudaEvent_t handle) {
  const Event& event = event_of(call, handle);
  if (!event.captured) return event;
  event.captured.capture->is_spoiled = true;
  throw ApiFailure{cudaErrorCapturedEvent,
                   "The event was recorded in a capture, so it never happens."};
}

Progress end_of_stream(ApiCall& call, cudaStream_t handle) {
  require_no_capture(call, call.runtime.stream(handle).captured);
  return call.runtime.context.order.progress_of(usable_stream(call, handle).queue);
}

void require_ready(bool is_ready) {
  if (!is_ready) throw ApiFailure{cudaErrorNotReady, "", true};
}

// What the function goes on to tell the program's other threads is not seen, so it counts as a
// wait.
void before_host_function(ApiCall& call, cudaStream_t handle, bool is_given) {
  require(is_given, cudaErrorInvalidValue, "The function is null.");
  const Stream& stream = usable_stream(call, handle);
  if (stream.captured) throw Refusal{"cudaStreamAddCallback during a stream capture"};
  call.runtime.synchronize(call.runtime.context.order.progress_of(stream.queue));
}

}  // namespace

Work warplab::emulator::event_recording_work(ApiCall& call, cudaEvent_t event) {
  event_of(call, event);
  return [event](ApiCall& doer, Queue queue) {
    Event& marked = event_of(doer, event);
    marked.captured = {};
    Order& order = doer.runtime.context.order;
    doer.runtime.timeline.spend_on_host("launches", doer.site(),
                                        warplab::estimate::emulated_card().event_seconds);
    marked.progress = order.progress_of(queue);
    marked.recorded_at = std::max(doer.runtime.timeline.host_time(), order.end_of(marked.progress));
  };
}

Work warplab::emulator::event_waiting_work(ApiCall& call, cudaEvent_t event) {
  event_of(call, event);
  return [event](ApiCall& doer, Queue queue) {
    doer.runtime.context.order.wait_in(queue, event_of(doer, event).progress);
  };
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
  return api_call("cudaStreamCreate", [&](ApiCall& call) {
    require(flags <= cudaStreamNonBlocking, cudaErrorInvalidValue,
            "The flag is cudaStreamDefault or cudaStreamNonBlocking.");
    result(pStream) = call.runtime.new_handle<cudaStream_t>();
    call.runtime.context.streams[*pStream] = {
        {address_of(*pStream), flags != cudaStreamNonBlocking},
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
    Context& context = call.runtime.context;
    require(
        address_of(stream) > address_of(cudaStreamPerThread) && context.streams.erase(stream) == 1,
        cudaErrorInvalidResourceHandle,
        "The stream is the default one, was never created, or is already destroyed.");
    std::erase_if(context.open_captures, [&](const auto& capture) {
      return capture->has_ended = capture->origin == stream;
    });
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call(__func__,
                  [&](ApiCall& call) { call.runtime.synchronize(end_of_stream(call, stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_call(__func__,
                  [&](ApiCall& call) { require_ready(poll(call, end_of_stream(call, stream))); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require(flags <= cudaEventWaitExternal, cudaErrorInvalidValue, "The flags must be 0.");
    Stream& waiter = usable_stream(call, stream);
    const Event& awaited = event_of(call, event);
    require(flags == 0 || waiter.captured, cudaErrorIllegalState,
            "That flag is for a stream that is being captured.");
    if (flags != 0) return submit(call, stream, event_waiting_work(call, event));
    if (!awaited.captured) return event_waiting_work(call, event)(call, waiter.queue);
    // Waiting for an event of a capture joins that capture.
    if (waiter.captured.capture != awaited.captured.capture)
      waiter.captured = {awaited.captured.capture};
    waiter.captured.last_nodes.insert(awaited.captured.last_nodes.begin(),
                                      awaited.captured.last_nodes.end());
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return api_call(__func__, [&](ApiCall& call) {
    result(flags) =
        call.runtime.stream(hStream).queue.is_blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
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

// The program's own process runs the function.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  return api_call(__func__, [&](ApiCall& call) {
    if (!usable_stream(call, stream).captured)
      return before_host_function(call, stream, fn != nullptr);
    require_standalone(call);
    submit(call, stream, host_function_work(fn, userData));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void*,
                                  unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require(flags == 0, cudaErrorInvalidValue, "The flags must be 0.");
    before_host_function(call, stream, callback != nullptr);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call("cudaEventCreate", [&](ApiCall& call) {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess),
            cudaErrorInvalidValue, "The flags are not those of an event.");
    require((flags & (cudaEventDisableTiming | cudaEventInterprocess)) != cudaEventInterprocess,
            cudaErrorInvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming.");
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

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api_call("cudaEventRecord", [&](ApiCall& call) {
    require(flags <= cudaEventRecordExternal, cudaErrorInvalidValue, "The flags must be 0.");
    const Stream& source = usable_stream(call, stream);
    Event& marked = event_of(call, event);
    require(flags == 0 || source.captured, cudaErrorIllegalState,
            "That flag is for a stream that is being captured.");
    if (flags != 0 || !source.captured)
      return submit(call, stream, event_recording_work(call, event));
    marked.captured = source.captured;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&](ApiCall& call) {
    const Event& awaited = event_to_wait_for(call, event);
    if (awaited.recorded_at) call.runtime.synchronize(awaited.progress);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call(__func__, [&](ApiCall& call) {
    require_ready(poll(call, event_to_wait_for(call, event).progress));
  });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return api_call("cudaEventElapsedTime", [&](ApiCall& call) {
    const Event& first = event_of(call, start);
    const Event& last = event_of(call, end);
    if (!first.recorded_at || !last.recorded_at ||
        ((first.flags | last.flags) & cudaEventDisableTiming) != 0) {
      throw ApiFailure{cudaErrorInvalidResourceHandle,
                       "Both events must be recorded, and made without cudaEventDisableTiming."};
    }
    Runtime& runtime = call.runtime;
    // Asking again about the same recording is a way to wait for it.
    const auto earlier = runtime.context.polls.find(call.site());
    if (earlier != runtime.context.polls.end() && earlier->second == last.progress) {
      runtime.reporter.forgive(call.site(), cudaErrorNotReady);
    }
    if (!poll(call, last.progress)) {
      throw ApiFailure{.status = cudaErrorNotReady,
                       .cause =
                           "Recording an event does not wait for it: call cudaEventSynchronize on "
                           "the second event first.",
                       .is_mistake_anyway = true};
    }
    result(ms) = static_cast<float>(
        1e3 * (*last.recorded_at - *first.recorded_at + estimate::emulated_card().event_seconds));
  });
}
