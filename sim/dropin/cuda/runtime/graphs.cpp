// Building graphs node by node, and launching them.
#include <algorithm>

#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {
namespace {

HandleTable<Executable>& executables() { return lasting<HandleTable<Executable>>(); }
Executable& executable_of(cudaGraphExec_t handle) { return object_of(executables(), handle, "an instantiated graph"); }

void replace(cudaGraphNode_t node, Operation operation) {
  Operation& old = node_of(node).operation;
  require(old.type == operation.type, "the node is of another type");
  operation.trace = StackTrace::here();
  old = std::move(operation);
}

Operation nesting(cudaGraph_t child) {
  return {cudaGraphNodeTypeGraph,
          [copy = std::make_shared<Executable>(child)](cudaStream_t stream) { copy->launch(stream); }};
}

/// Fills the room at `target`, and returns how many nodes that took. With no target, it returns how many there are.
std::size_t give(Nodes nodes, cudaGraphNode_t* target, const std::size_t& room) {
  if (target == nullptr) return nodes.size();
  const std::size_t count = std::min(nodes.size(), room);
  nodes.resize(room);
  std::ranges::copy(nodes, target);
  return count;
}

}  // namespace

void add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, std::size_t count,
              Operation operation) {
  cudaGraphNode_t& made = out(node);
  require(after != nullptr || count == 0, "the list of dependencies is null");
  made = add_node(graph, {after, count}, std::move(operation));
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api([&] {
    require(flags == 0, "the flags are not 0");
    out(graph) = make_graph();
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return api([&] { out(clone) = clone_graph(graph); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&] { destroy_graph(graph); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* how) {
  return api([&] { add_node(node, graph, after, count, launching(out(how))); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* how) {
  return api([&] { add_node(node, graph, after, count, copying(out(how))); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* how) {
  return api([&] { add_node(node, graph, after, count, setting(out(how))); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* how) {
  return api([&] { add_node(node, graph, after, count, calling(out(how).fn, out(how).userData)); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return api([&] { add_node(node, graph, after, count, nesting(child)); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        size_t count, cudaEvent_t event) {
  return api([&] { add_node(node, graph, after, count, recording(event)); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t count, cudaEvent_t event) {
  return api([&] { add_node(node, graph, after, count, awaiting(event)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* target, const void* source, size_t size, cudaMemcpyKind kind) {
  return api([&] { add_node(node, graph, after, count, copying(target, source, size, kind)); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return api([&] { add_node(node, graph, after, count, {}); });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* /*edges*/, size_t count, cudaGraphNodeParams* how) {
  return api([&] {
    const auto add = [&](Operation operation) { add_node(node, graph, after, count, std::move(operation)); };
    switch (out(how).type) {
      case cudaGraphNodeTypeKernel: return add(launching(how->kernel));
      case cudaGraphNodeTypeMemcpy: return add(copying(how->memcpy.copyParams));
      case cudaGraphNodeTypeMemset: return add(setting(how->memset));
      case cudaGraphNodeTypeHost: return add(calling(how->host.fn, how->host.userData));
      case cudaGraphNodeTypeGraph: return add(nesting(how->graph.graph));
      case cudaGraphNodeTypeEmpty: return add({});
      case cudaGraphNodeTypeWaitEvent: return add(awaiting(how->eventWait.event));
      case cudaGraphNodeTypeEventRecord: return add(recording(how->eventRecord.event));
      case cudaGraphNodeTypeMemAlloc: return pass_on(cudaGraphAddMemAllocNode(node, graph, after, count, &how->alloc));
      case cudaGraphNodeTypeMemFree: return pass_on(cudaGraphAddMemFreeNode(node, graph, after, count, how->free.dptr));
      case cudaGraphNodeTypeConditional: return add(choosing(graph, how->conditional));
    }
    throw std::runtime_error("simgpu has no node of that type");
  });
}

// An edge that lets a kernel start early is an ordinary one here.
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* /*edges*/, size_t count) {
  return api([&] {
    for (size_t i = 0; i < count; ++i) add_edge(graph, (&out(from))[i], (&out(to))[i]);
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* /*edges*/, size_t count) {
  return api([&] {
    for (size_t i = 0; i < count; ++i) {
      Node& later = node_of((&out(to))[i]);
      require(later.graph == graph && std::erase(later.after, (&out(from))[i]) != 0, "the graph has no such edge");
    }
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api([&] { out(count) = give(nodes_of(graph), nodes, out(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api([&] {
    Nodes roots = nodes_of(graph);
    std::erase_if(roots, [](cudaGraphNode_t node) { return !node_of(node).after.empty(); });
    out(count) = give(roots, nodes, out(count));
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                              size_t* count) {
  return api([&] {
    Nodes earlier;
    Nodes later;
    for (cudaGraphNode_t node : nodes_of(graph)) {
      std::ranges::copy(node_of(node).after, std::back_inserter(earlier));
      later.resize(earlier.size(), node);
    }
    if (edges != nullptr) std::fill_n(edges, out(count), cudaGraphEdgeData{});
    give(earlier, from, out(count));
    *count = give(later, to, *count);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api([&] { out(type) = node_of(node).operation.type; });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* how) {
  return api([&] {
    const auto& kernel = node_of(node).operation.kernel;
    require(kernel != nullptr, "the node is no kernel's");
    out(how) = *kernel;
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* how) {
  return api([&] { replace(node, launching(out(how))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* how) {
  return api([&] { replace(node, copying(out(how))); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* how) {
  return api([&] { replace(node, setting(out(how))); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* how) {
  return api([&] { replace(node, calling(out(how).fn, out(how).userData)); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long /*flags*/) {
  return api([&] {
    cudaGraphExec_t& made = out(exec);
    made = std::bit_cast<cudaGraphExec_t>(executables().add(Executable(graph)));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return api([&] {
    executable_of(exec);
    queue_for(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return api([&] { executable_of(exec).launch(stream); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return api([&] {
    out(info) = executable_of(exec).update(graph);
    require(info->result == cudaGraphExecUpdateSuccess, "the graph has another shape", cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* how) {
  return api([&] { executable_of(exec).replace(node, launching(out(how))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaMemcpy3DParms* how) {
  return api([&] { executable_of(exec).replace(node, copying(out(how))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaMemsetParams* how) {
  return api([&] { executable_of(exec).replace(node, setting(out(how))); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaHostNodeParams* how) {
  return api([&] { executable_of(exec).replace(node, calling(out(how).fn, out(how).userData)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void* target,
                                               const void* source, size_t size, cudaMemcpyKind kind) {
  return api([&] { executable_of(exec).replace(node, copying(target, source, size, kind)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return api([&] { destroy(executables(), exec, "an instantiated graph"); });
}
