// Graphs.
#include "dropin/cuda/driver/call.hpp"

namespace simgpu::cudart {
namespace {

constexpr cuuint64_t upload_flag = 2;

/// A kernel's node, as the runtime describes it.
class KernelNode {
 public:
  explicit KernelNode(const CUDA_KERNEL_NODE_PARAMS& how)
      : kernel_(how.func != nullptr ? static_cast<void*>(how.func) : how.kern),
        arguments_(arguments_of(kernel_, how.kernelParams, how.extra)),
        own_{kernel_,
             {how.gridDimX, how.gridDimY, how.gridDimZ},
             {how.blockDimX, how.blockDimY, how.blockDimZ},
             how.sharedMemBytes,
             arguments_.data(),
             nullptr} {}

  [[nodiscard]] const cudaKernelNodeParams* get() const { return &own_; }

 private:
  void* kernel_;
  std::vector<void*> arguments_;
  cudaKernelNodeParams own_;
};

}  // namespace

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return with_context([&] { pass_on(cudaStreamBeginCapture(stream, as<cudaStreamCaptureMode>(mode))); });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return with_context([&] { pass_on(cudaStreamEndCapture(stream, graph)); });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return with_driver([&] { pass_on(cudaStreamIsCapturing(stream, as<cudaStreamCaptureStatus*>(status))); });
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                                const CUgraphNode** after, const CUgraphEdgeData** edges, size_t* count) {
  return with_driver([&] {
    pass_on(cudaStreamGetCaptureInfo(stream, as<cudaStreamCaptureStatus*>(status), as<unsigned long long*>(id), graph,
                                     after, as<const cudaGraphEdgeData**>(edges), count));
  });
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* after, const CUgraphEdgeData* edges,
                                           size_t count, unsigned flags) {
  return with_context([&] {
    pass_on(cudaStreamUpdateCaptureDependencies(stream, after, as<const cudaGraphEdgeData*>(edges), count, flags));
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return with_driver([&] { pass_on(cudaThreadExchangeStreamCaptureMode(as<cudaStreamCaptureMode*>(mode))); });
}

CUresult cuGraphCreate(CUgraph* graph, unsigned flags) {
  return with_driver([&] { pass_on(cudaGraphCreate(graph, flags)); });
}

CUresult cuGraphClone(CUgraph* clone, CUgraph graph) {
  return with_driver([&] { pass_on(cudaGraphClone(clone, graph)); });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return with_driver([&] { pass_on(cudaGraphDestroy(graph)); });
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* how) {
  return with_context([&] { pass_on(cudaGraphAddKernelNode(node, graph, after, count, KernelNode(out(how)).get())); });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* how, CUcontext context) {
  return with_context([&] {
    checked_context(context);
    const cudaMemcpy3DParms own = copy_of(out(how));
    pass_on(cudaGraphAddMemcpyNode(node, graph, after, count, &own));
  });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* how, CUcontext context) {
  return with_context([&] {
    checked_context(context);
    pass_on(cudaGraphAddMemsetNode(node, graph, after, count, as<const cudaMemsetParams*>(how)));
  });
}

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                            const CUDA_HOST_NODE_PARAMS* how) {
  return with_driver(
      [&] { pass_on(cudaGraphAddHostNode(node, graph, after, count, as<const cudaHostNodeParams*>(how))); });
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count) {
  return with_driver([&] { pass_on(cudaGraphAddEmptyNode(node, graph, after, count)); });
}

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                  CUgraph child) {
  return with_driver([&] { pass_on(cudaGraphAddChildGraphNode(node, graph, after, count, child)); });
}

CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                   CUevent event) {
  return with_driver([&] { pass_on(cudaGraphAddEventRecordNode(node, graph, after, count, event)); });
}

CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                 CUevent event) {
  return with_driver([&] { pass_on(cudaGraphAddEventWaitNode(node, graph, after, count, event)); });
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                const CUgraphEdgeData* edges, size_t count) {
  return with_driver(
      [&] { pass_on(cudaGraphAddDependencies(graph, from, to, as<const cudaGraphEdgeData*>(edges), count)); });
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   const CUgraphEdgeData* edges, size_t count) {
  return with_driver(
      [&] { pass_on(cudaGraphRemoveDependencies(graph, from, to, as<const cudaGraphEdgeData*>(edges), count)); });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return with_driver([&] { pass_on(cudaGraphGetNodes(graph, nodes, count)); });
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return with_driver([&] { pass_on(cudaGraphGetRootNodes(graph, nodes, count)); });
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges, size_t* count) {
  return with_driver([&] { pass_on(cudaGraphGetEdges(graph, from, to, as<cudaGraphEdgeData*>(edges), count)); });
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return with_driver([&] { pass_on(cudaGraphNodeGetType(node, as<cudaGraphNodeType*>(type))); });
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* how) {
  return with_context([&] { pass_on(cudaGraphKernelNodeSetParams(node, KernelNode(out(how)).get())); });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long flags) {
  return with_context([&] { pass_on(cudaGraphInstantiateWithFlags(exec, graph, flags)); });
}

CUresult cuGraphInstantiateWithParams(CUgraphExec* exec, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* how) {
  return with_context([&] {
    out(how).result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
    pass_on(cudaGraphInstantiateWithFlags(exec, graph, how->flags & ~upload_flag));
    how->result_out = CUDA_GRAPH_INSTANTIATE_SUCCESS;
  });
}

CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) {
  return with_context([&] { pass_on(cudaGraphUpload(exec, stream)); });
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  return with_context([&] { pass_on(cudaGraphLaunch(exec, stream)); });
}

CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo* info) {
  return with_context([&] { pass_on(cudaGraphExecUpdate(exec, graph, as<cudaGraphExecUpdateResultInfo*>(info))); });
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* how) {
  return with_context([&] { pass_on(cudaGraphExecKernelNodeSetParams(exec, node, KernelNode(out(how)).get())); });
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
  return with_driver([&] { pass_on(cudaGraphExecDestroy(exec)); });
}
