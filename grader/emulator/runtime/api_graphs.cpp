// Graphs made by stream capture. A launch does the captured work in the order it was queued, which
// keeps every dependency.
#include "emulator/runtime/runtime.hpp"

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

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  return api_call(__func__, [&](ApiCall& call) {
    require(stream != nullptr && stream != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported,
            "The default stream cannot be captured: create one.");
    std::shared_ptr<Graph>& capture = call.runtime.stream(stream).capture;
    require(!capture, cudaErrorIllegalState, "The stream is being captured already.");
    capture = std::make_shared<Graph>();
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return api_call(__func__, [&](ApiCall& call) {
    const std::shared_ptr<Graph> capture = call.runtime.stream(stream).capture;
    require(capture != nullptr, cudaErrorIllegalState, "The stream is not being captured.");
    for (auto& entry : call.runtime.context.streams) {
      if (entry.second.capture == capture) entry.second.capture = nullptr;
    }
    result(pGraph) = call.runtime.new_handle<cudaGraph_t>();
    call.runtime.context.graphs[*pGraph] = capture;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return api_call(__func__, [&](ApiCall& call) {
    result(pCaptureStatus) = call.runtime.stream(stream).capture ? cudaStreamCaptureStatusActive
                                                                 : cudaStreamCaptureStatusNone;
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
    call.runtime.require_uncaptured(stream, call.name);
    for (const GraphStep& step : *work) step(call, stream);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(__func__, graph); }

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return destroy_graph(__func__, graphExec);
}
