// Graphs made by stream capture. A launch does the captured work in the order it was queued, which
// keeps every dependency. The record of order is told only of those.
#include "emulator/runtime/queueing.hpp"

using namespace warplab::emulator;

namespace {

std::shared_ptr<const Graph> graph_of(ApiCall& call, const void* handle) {
  const auto entry = call.runtime.context.graphs.find(handle);
  require(entry != call.runtime.context.graphs.end(), cudaErrorInvalidValue,
          "The graph was never created, or is already destroyed.");
  return entry->second;
}

cudaError_t destroy_graph(const char* name, const void* handle) {
  return api_call(name, [&](ApiCall& call) {
    graph_of(call, handle);
    call.runtime.context.graphs.erase(handle);
  });
}

// Whether the stream that began the capture has waited for all of its work.
bool is_joined(const Captured& origin) {
  const std::vector<Graph::Node>& nodes = origin.capture->graph.nodes;
  std::set<std::size_t> awaited = origin.last_nodes;
  for (const Graph::Node& node : nodes) awaited.insert(node.earlier.begin(), node.earlier.end());
  return awaited.size() == nodes.size();
}

void launch_graph(ApiCall& call, const Graph& graph, Queue queue) {
  Order& order = call.runtime.context.order;
  const Progress start = order.progress_of(queue);
  // Handles are multiples of 16 and far below 2^32, so these are the ids of no other queue.
  const auto queue_of = [&](const Graph::Node& node) {
    return Queue{(queue.id + 2) << 32 | node.branch, false};
  };
  std::vector<Progress> ends;
  for (const Graph::Node& node : graph.nodes) {
    order.wait_in(queue_of(node), start);
    for (const std::size_t earlier : node.earlier) order.wait_in(queue_of(node), ends[earlier]);
    node.work(call, queue_of(node));
    ends.push_back(order.progress_of(queue_of(node)));
  }
  for (const Progress& end : ends) order.wait_in(queue, end);
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call(__func__, [&](ApiCall& call) {
    require(stream != nullptr && stream != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported,
            "The default stream cannot be captured: create one.");
    Captured& captured = call.runtime.stream(stream).captured;
    require(!captured, cudaErrorIllegalState, "The stream is being captured already.");
    captured = {std::make_shared<Capture>(Capture{{}, stream, mode})};
    call.runtime.context.open_captures.push_back(captured.capture);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return api_call(__func__, [&](ApiCall& call) {
    const Captured captured = call.runtime.stream(stream).captured;
    require(static_cast<bool>(captured), cudaErrorIllegalState,
            "The stream is not being captured.");
    Capture& capture = *captured.capture;
    require(capture.origin == stream, cudaErrorStreamCaptureUnmatched,
            "A capture ends in the stream that began it.");
    capture.has_ended = true;
    std::erase(call.runtime.context.open_captures, captured.capture);
    result(pGraph) = nullptr;
    require(!capture.is_spoiled, cudaErrorStreamCaptureInvalidated,
            "An earlier call has spoiled the capture.");
    require(
        is_joined(captured), cudaErrorStreamCaptureUnjoined,
        "The stream that began the capture must wait for an event after each other stream's work.");
    *pGraph = call.runtime.new_handle<cudaGraph_t>();
    call.runtime.context.graphs[*pGraph] = std::make_shared<Graph>(std::move(capture.graph));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return api_call(__func__, [&](ApiCall& call) {
    const Captured& captured = call.runtime.stream(stream).captured;
    result(pCaptureStatus) = !captured                      ? cudaStreamCaptureStatusNone
                             : captured.capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                                            : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return api_call(__func__, [&](ApiCall& call) {
    const std::shared_ptr<const Graph> work = graph_of(call, graph);
    result(pGraphExec) = call.runtime.new_handle<cudaGraphExec_t>();
    call.runtime.context.graphs[*pGraphExec] = work;
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return api_call(__func__, [&](ApiCall& call) {
    const std::shared_ptr<const Graph> work = graph_of(call, graphExec);
    submit(call, stream,
           [work](ApiCall& launcher, Queue queue) { launch_graph(launcher, *work, queue); });
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(__func__, graph); }

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return destroy_graph(__func__, graphExec);
}
