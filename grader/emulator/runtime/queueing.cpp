#include "emulator/runtime/queueing.hpp"

#include <fmt/core.h>

namespace warplab::emulator {
namespace {

[[noreturn]] void spoil(Capture& capture, cudaError_t status, const char* cause) {
  capture.is_spoiled = true;
  throw ApiFailure{status, cause};
}

const char* verb_of(const Use& use) {
  return use.kind == Use::kRead || use.kind == Use::kPoll ? "reads" : "writes";
}

void report(Runtime& runtime, const Operation& later, const Conflict& conflict) {
  const SourceLine queued_at = runtime.sites.line_of(later.site);
  const SourceLine earlier_at = runtime.sites.line_of(conflict.earlier->site);
  const auto line_of = [](const Use& use, const SourceLine& call) {
    return use.line.line != 0 ? use.line : call;
  };
  const SourceLine place = line_of(*conflict.later_use, queued_at);
  runtime.reporter.report(Finding{
      "race", place.file, place.line,
      fmt::format("{} from line {} {} {}, and {} from line {} {} it in another stream, with "
                  "nothing to order them",
                  later.name, queued_at.line, verb_of(*conflict.later_use),
                  runtime.describe(conflict.address), conflict.earlier->name, earlier_at.line,
                  verb_of(*conflict.earlier_use)),
      "Streams run side by side: queue both in one stream, or order them with cudaEventRecord and "
      "cudaStreamWaitEvent. An event stands only for its latest recording.",
      line_of(*conflict.earlier_use, earlier_at)});
}

}  // namespace

Stream& usable_stream(ApiCall& call, cudaStream_t handle) {
  Context& context = call.runtime.context;
  Stream& stream = call.runtime.stream(handle);
  for (const auto& capture : context.open_captures) {
    if (stream.queue.id != 0 || !call.runtime.stream(capture->origin).queue.is_blocking) continue;
    spoil(*capture, cudaErrorStreamCaptureImplicit,
          "The default stream cannot be used while a stream that it waits for is being captured: "
          "name a stream.");
  }
  require(!stream.captured || !stream.captured.capture->is_spoiled,
          cudaErrorStreamCaptureInvalidated, "An earlier call has spoiled the capture.");
  return stream;
}

void submit(ApiCall& call, cudaStream_t handle, const Work& work, bool is_kernel) {
  Stream& stream = usable_stream(call, handle);
  if (!stream.captured) return work(call, stream.queue);
  std::vector<Graph::Node>& nodes = stream.captured.capture->graph->nodes;
  nodes.push_back(
      {work, call.runtime.new_handle<cudaGraphNode_t>(), stream.captured.last_nodes, is_kernel});
  stream.captured.last_nodes = {nodes.size() - 1};
}

void record(Runtime& runtime, Queue queue, Operation operation, const estimate::Piece& piece) {
  // The worker waits for its own work, and what it does is no mistake of the task's.
  if (operation.site == 0) operation.uses.clear();
  Order& order = runtime.context.order;
  operation.ends_at = runtime.timeline.place(piece, order.end_of(order.progress_of(queue)),
                                             operation.site, operation.name, queue.id);
  for (const Conflict& conflict : order.conflicts_of(queue, operation))
    report(runtime, operation, conflict);
  runtime.keep_host_off(operation);
  order.add(queue, std::move(operation));
}

void require_no_capture(ApiCall& call, const Captured& of_what_it_uses) {
  for (const auto& capture : call.runtime.context.open_captures) {
    if (capture->mode != cudaStreamCaptureModeGlobal && capture != of_what_it_uses.capture)
      continue;
    spoil(*capture, cudaErrorStreamCaptureUnsupported,
          "A capture only notes work, so nothing may wait, allocate or free until it ends.");
  }
}

bool poll(ApiCall& call, const Progress& point) {
  Runtime& runtime = call.runtime;
  const bool asked_before = runtime.context.polls.erase(call.site()) != 0;
  if (!asked_before && !runtime.context.order.is_awaited(point)) {
    runtime.context.polls[call.site()] = point;
    return false;
  }
  runtime.wait_for(point);
  runtime.deliver_fault();
  return true;
}

}  // namespace warplab::emulator
