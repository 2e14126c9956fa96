// What cudaDeviceReset discards: streams, events, graphs and settings.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "emulator/memory/device_memory.hpp"
#include "emulator/order/order.hpp"
#include "host/functions.hpp"

namespace warplab::emulator {

class ApiCall;

// A launch, a copy or a fill, which can be done in any queue.
using Work = std::function<void(ApiCall&, Queue)>;

struct Graph {
  struct Node {
    Work work;
    cudaGraphNode_t handle;
    std::set<std::size_t> earlier;  // the nodes that it waits for
    bool is_kernel = false;
  };
  std::vector<Node> nodes;
  std::map<Address, std::uint64_t> first_conditions;  // by handle: set each time that it starts
  bool is_executable = false;
};

struct Capture {
  std::shared_ptr<Graph> graph = std::make_shared<Graph>();
  cudaGraph_t handle = nullptr;
  std::size_t nodes_before = 0;
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode{};
  bool is_spoiled = false;
  bool has_ended = false;
};

// Where a stream or an event stands in a capture.
struct Captured {
  std::shared_ptr<Capture> capture;
  std::set<std::size_t> last_nodes;

  explicit operator bool() const { return capture != nullptr && !capture->has_ended; }
};

struct Stream {
  Queue queue;
  int priority = 0;
  Captured captured;
};

struct Event {
  unsigned flags = 0;
  std::optional<double> recorded_at;  // on the estimated timeline
  Progress progress;
  Captured captured;
};

struct CudaArray {
  Texture texels;
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
};

struct Context {
  std::map<cudaStream_t, Stream> streams{
      {nullptr, {}}, {cudaStreamLegacy, {}}, {cudaStreamPerThread, {{1}}}};
  std::map<cudaEvent_t, Event> events;
  std::map<const void*, std::shared_ptr<Graph>> graphs;  // executable ones too
  std::set<Address> graph_allocations;
  std::map<cudaArray_const_t, CudaArray> arrays;
  std::vector<std::shared_ptr<Capture>> open_captures;
  Order order;
  std::map<HostSite, Progress> polls;  // the calls whose last answer was "not ready"
  std::map<cudaLimit, std::size_t> limits{{cudaLimitStackSize, 1024},
                                          {cudaLimitPrintfFifoSize, 8 << 20},
                                          {cudaLimitMallocHeapSize, kDefaultHeapBytes},
                                          {cudaLimitDevRuntimePendingLaunchCount, 2048},
                                          {cudaLimitMaxL2FetchGranularity, 64},
                                          {cudaLimitPersistingL2CacheSize, 0}};
  std::set<cudaLimit> limits_in_use;  // which a kernel has fixed
  cudaFuncCache cache_config = cudaFuncCachePreferNone;
  unsigned flags = 0;
  double small_allocated_bytes = 0;         // for estimates
  cudaError_t pending_fault = cudaSuccess;  // of a kernel that nobody has waited for yet
  cudaError_t sticky_error = cudaSuccess;   // from then on, what every call returns
};

}  // namespace warplab::emulator
