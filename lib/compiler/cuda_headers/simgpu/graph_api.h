// Graphs, and capturing them from streams.
#pragma once

// clang-format off
__SIMGPU_ENUM(cudaGraphNodeType) {
  cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeMemset, cudaGraphNodeTypeHost,
  cudaGraphNodeTypeGraph, cudaGraphNodeTypeEmpty, cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord,
  cudaGraphNodeTypeMemAlloc = 10, cudaGraphNodeTypeMemFree, cudaGraphNodeTypeConditional = 13
};
__SIMGPU_ENUM(cudaGraphConditionalNodeType) { cudaGraphCondTypeIf, cudaGraphCondTypeWhile, cudaGraphCondTypeSwitch };
__SIMGPU_ENUM(cudaGraphConditionalHandleFlags) { cudaGraphCondAssignDefault = 1 };
__SIMGPU_ENUM(cudaGraphExecUpdateResult) {
  cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError, cudaGraphExecUpdateErrorTopologyChanged,
  cudaGraphExecUpdateErrorNodeTypeChanged, cudaGraphExecUpdateErrorFunctionChanged,
  cudaGraphExecUpdateErrorParametersChanged, cudaGraphExecUpdateErrorNotSupported
};
__SIMGPU_ENUM(cudaGraphInstantiateFlags) {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1, cudaGraphInstantiateFlagUseNodePriority = 8
};
__SIMGPU_ENUM(cudaStreamUpdateCaptureDependenciesFlags) { cudaStreamAddCaptureDependencies, cudaStreamSetCaptureDependencies };
__SIMGPU_ENUM(cudaGraphMemAttributeType) {
  cudaGraphMemAttrUsedMemCurrent, cudaGraphMemAttrUsedMemHigh, cudaGraphMemAttrReservedMemCurrent,
  cudaGraphMemAttrReservedMemHigh
};
// clang-format on

__SIMGPU_STRUCT(cudaMemAllocNodeParams) {
  cudaMemPoolProps poolProps;
  const cudaMemAccessDesc* accessDescs;
  size_t accessDescCount, bytesize;
  void* dptr;
};

__SIMGPU_STRUCT(cudaKernelNodeParams) {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};

__SIMGPU_STRUCT(cudaMemsetParams) {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};

__SIMGPU_STRUCT(cudaHostNodeParams) {
  cudaHostFn_t fn;
  void* userData;
};

// It is the address of the condition's value.
typedef unsigned long long cudaGraphConditionalHandle;

__SIMGPU_STRUCT(cudaConditionalNodeParams) {
  cudaGraphConditionalHandle handle;
  cudaGraphConditionalNodeType type;
  unsigned size;
  cudaGraph_t* phGraph_out;
};

__SIMGPU_STRUCT(cudaMemcpyNodeParams) {
  int flags, reserved[3];
  cudaMemcpy3DParms copyParams;
};

__SIMGPU_STRUCT(cudaChildGraphNodeParams) { cudaGraph_t graph; };
__SIMGPU_STRUCT(cudaEventWaitNodeParams) { cudaEvent_t event; };
__SIMGPU_STRUCT(cudaEventRecordNodeParams) { cudaEvent_t event; };
__SIMGPU_STRUCT(cudaMemFreeNodeParams) { void* dptr; };

__SIMGPU_STRUCT(cudaGraphNodeParams) {
  cudaGraphNodeType type;
  int reserved0[3];
  union {
    long long reserved1[29];
    cudaKernelNodeParams kernel;
    cudaMemcpyNodeParams memcpy;
    cudaMemsetParams memset;
    cudaHostNodeParams host;
    cudaChildGraphNodeParams graph;
    cudaEventWaitNodeParams eventWait;
    cudaEventRecordNodeParams eventRecord;
    cudaMemAllocNodeParams alloc;
    cudaMemFreeNodeParams free;
    cudaConditionalNodeParams conditional;
  };
  long long reserved2;
};

typedef struct cudaGraphEdgeData_st {
  unsigned char from_port, to_port, type, reserved[5];
} cudaGraphEdgeData;

typedef struct cudaGraphExecUpdateResultInfo_st {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

// A node is added after `count` others, which are in `after`.
#define __SIMGPU_NEW_NODE cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count

__SIMGPU_BEGIN_C
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edges, size_t count, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id __SIMGPU_OR(nullptr),
                                     cudaGraph_t* graph __SIMGPU_OR(nullptr),
                                     const cudaGraphNode_t** after __SIMGPU_OR(nullptr),
                                     const cudaGraphEdgeData** edges __SIMGPU_OR(nullptr),
                                     size_t* count __SIMGPU_OR(nullptr));
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags __SIMGPU_OR(0));
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode);

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned first_value __SIMGPU_OR(0), unsigned flags __SIMGPU_OR(0));
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* how);
cudaError_t cudaGraphAddKernelNode(__SIMGPU_NEW_NODE, const cudaKernelNodeParams* how);
cudaError_t cudaGraphAddMemcpyNode(__SIMGPU_NEW_NODE, const cudaMemcpy3DParms* how);
cudaError_t cudaGraphAddMemcpyNode1D(__SIMGPU_NEW_NODE, void* target, const void* source, size_t size,
                                     cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemsetNode(__SIMGPU_NEW_NODE, const cudaMemsetParams* how);
cudaError_t cudaGraphAddHostNode(__SIMGPU_NEW_NODE, const cudaHostNodeParams* how);
cudaError_t cudaGraphAddEmptyNode(__SIMGPU_NEW_NODE);
cudaError_t cudaGraphAddMemAllocNode(__SIMGPU_NEW_NODE, cudaMemAllocNodeParams* how);
cudaError_t cudaGraphAddMemFreeNode(__SIMGPU_NEW_NODE, void* pointer);
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value);
cudaError_t cudaDeviceGraphMemTrim(int device);
cudaError_t cudaGraphAddChildGraphNode(__SIMGPU_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddEventRecordNode(__SIMGPU_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddEventWaitNode(__SIMGPU_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* edges, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edges, size_t count);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                              size_t* count);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* how);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* how);
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* how);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* how);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* how);

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags __SIMGPU_OR(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                          unsigned long long flags __SIMGPU_OR(0));
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream);
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* how);
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaMemcpy3DParms* how);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void* target,
                                               const void* source, size_t size, cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaMemsetParams* how);
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaHostNodeParams* how);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
__SIMGPU_END_C
#undef __SIMGPU_NEW_NODE

#ifdef __cplusplus
// The forms that earlier releases of CUDA have.
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, cudaGraphNode_t*, char*, size_t) {
  return cudaGraphInstantiate(exec, graph, 0);
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                            size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t* node,
                                       cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info{};
  const cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
  if (node != nullptr) *node = info.errorNode;
  if (result != nullptr) *result = info.result;
  return error;
}
#endif

#ifdef __CUDA__
static __SIMGPU_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *(unsigned*)handle = value;
}
#endif
