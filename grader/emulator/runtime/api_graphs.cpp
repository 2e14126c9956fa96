// Capturing and launching graphs. A launch does the work in one order that keeps every dependency.
// The record of order is told only of those.
#include <fmt/core.h>

#include "emulator/runtime/graphs.hpp"

using namespace warplab::emulator;

namespace {

cudaError_t destroy_graph(const char* name, const void* handle) {
  return api_call(name, [&](ApiCall& call) {
    graph_of(call, handle);
    call.runtime.context.graphs.erase(handle);
  });
}

// Whether the stream that began the capture has waited for all of its work.
bool is_joined(const Captured& origin) {
  const std::vector<Graph::Node>& nodes = origin.capture->graph->nodes;
  std::set<std::size_t> awaited = origin.last_nodes;
  for (const Graph::Node& node : nodes) awaited.insert(node.earlier.begin(), node.earlier.end());
  const std::size_t before = origin.capture->nodes_before;
  awaited.erase(awaited.begin(), awaited.lower_bound(before));
  return awaited.size() == nodes.size() - before;
}

}  // namespace

namespace warplab::emulator {

std::shared_ptr<Graph> graph_of(ApiCall& call, const void* handle) {
  const auto entry = call.runtime.context.graphs.find(handle);
  require(entry != call.runtime.context.graphs.end(), cudaErrorInvalidValue,
          "The graph was never created, or is already destroyed.");
  return entry->second;
}

std::vector<std::size_t> running_order(const Graph& graph) {
  std::vector<std::vector<std::size_t>> later(graph.nodes.size());
  std::vector<std::size_t> awaited(graph.nodes.size());
  std::set<std::size_t> ready;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    awaited[i] = graph.nodes[i].earlier.size();
    if (awaited[i] == 0) ready.insert(i);
    for (const std::size_t earlier : graph.nodes[i].earlier) later[earlier].push_back(i);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    for (const std::size_t next : later[order.emplace_back(ready.extract(ready.begin()).value())]) {
      if (--awaited[next] == 0) ready.insert(next);
    }
  }
  return order;
}

void run_graph(ApiCall& call, const Graph& graph, Queue queue) {
  Order& order = call.runtime.context.order;
  for (const auto& [handle, value] : graph.first_conditions)
    call.runtime.memory().write(handle, std::as_bytes(std::span(&value, 1)));
  const Progress start = order.progress_of(queue);
  std::vector<Progress> ends(graph.nodes.size());
  // A node goes on in the queue of one that it waits for, unless another node has.
  std::map<std::size_t, Queue> open_ends;
  std::uint64_t branches = 0;
  for (const std::size_t place : running_order(graph)) {
    const Graph::Node& node = graph.nodes[place];
    const auto before =
        std::ranges::find_if(node.earlier, [&](std::size_t i) { return open_ends.contains(i); });
    // Mixed, so that it is the id of no stream, and of no branch of another graph under way.
    const Queue branch =
        before != node.earlier.end()
            ? open_ends.extract(*before).mapped()
            : Queue{((queue.id + 1) * 0x9e3779b97f4a7c15 + ++branches) | 1ULL << 63, false};
    order.wait_in(branch, start);
    for (const std::size_t earlier : node.earlier) order.wait_in(branch, ends[earlier]);
    node.work(call, branch);
    ends[place] = order.progress_of(branch);
    open_ends[place] = branch;
  }
  for (const auto& [place, branch] : open_ends) order.wait_in(queue, ends[place]);
}

void require_standalone(const ApiCall& call) {
  if (call.runtime.is_task) throw Refusal{fmt::format("{} in a task's graph", call.name)};
}

Work host_function_work(cudaHostFn_t function, void* data) {
  require(function != nullptr, cudaErrorInvalidValue, "The function is null.");
  return [=](ApiCall& call, Queue queue) {
    call.runtime.synchronize(call.runtime.context.order.progress_of(queue));
    call.runtime.program.call(function, data);
  };
}

cudaGraph_t add_graph(ApiCall& call, std::shared_ptr<Graph> graph) {
  const auto handle = call.runtime.new_handle<cudaGraph_t>();
  call.runtime.context.graphs[handle] = std::move(graph);
  return handle;
}

Captured& begin_capture(ApiCall& call, cudaStream_t stream, cudaStreamCaptureMode mode,
                        cudaGraph_t into) {
  require(stream != nullptr && stream != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported,
          "The default stream cannot be captured: create one.");
  Captured& captured = call.runtime.stream(stream).captured;
  require(!captured, cudaErrorIllegalState, "The stream is being captured already.");
  const std::shared_ptr graph = graph_of(call, into);
  captured = {std::make_shared<Capture>(graph, into, graph->nodes.size(), stream, mode)};
  call.runtime.context.open_captures.push_back(captured.capture);
  return captured;
}

}  // namespace warplab::emulator

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call(__func__,
                  [&](ApiCall& call) { begin_capture(call, stream, mode, add_graph(call)); });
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
    if (pGraph != nullptr) *pGraph = nullptr;
    require(!capture.is_spoiled, cudaErrorStreamCaptureInvalidated,
            "An earlier call has spoiled the capture.");
    require(
        is_joined(captured), cudaErrorStreamCaptureUnjoined,
        "The stream that began the capture must wait for an event after each other stream's work.");
    if (pGraph != nullptr) *pGraph = capture.handle;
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
    const auto work = std::make_shared<Graph>(*graph_of(call, graph));
    work->is_executable = true;
    require(running_order(*work).size() == work->nodes.size(), cudaErrorInvalidValue,
            "Nodes of the graph wait for each other in a ring.");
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
    call.launches_graph = true;
    submit(call, stream,
           [work](ApiCall& launcher, Queue queue) { run_graph(launcher, *work, queue); });
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t) {
  return api_call(__func__, [&](ApiCall& call) { graph_of(call, graphExec); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(__func__, graph); }

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return destroy_graph(__func__, graphExec);
}
