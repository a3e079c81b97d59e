// The functions of the driver API. Whoever includes this defines the two macros. Each is given a function's name, what
// follows that in its symbol, and its parameters. The second also has what follows with per-thread default streams.

// The device and its contexts
__SIMGPU_FUNCTION(cuInit, , (unsigned flags))
__SIMGPU_FUNCTION(cuDriverGetVersion, , (int* version))
__SIMGPU_FUNCTION(cuGetErrorName, , (CUresult code, const char** name))
__SIMGPU_FUNCTION(cuGetErrorString, , (CUresult code, const char** text))
__SIMGPU_FUNCTION(cuGetProcAddress, _v2,
                  (const char* name, void** function, int version, cuuint64_t flags,
                   CUdriverProcAddressQueryResult* result))
__SIMGPU_FUNCTION(cuDeviceGet, , (CUdevice * device, int ordinal))
__SIMGPU_FUNCTION(cuDeviceGetCount, , (int* count))
__SIMGPU_FUNCTION(cuDeviceGetName, , (char* name, int room, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceGetUuid, _v2, (CUuuid * id, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceTotalMem, _v2, (size_t* bytes, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceGetAttribute, , (int* value, CUdevice_attribute attribute, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceComputeCapability, , (int* major, int* minor, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceGetPCIBusId, , (char* text, int room, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceCanAccessPeer, , (int* can, CUdevice device, CUdevice peer))
__SIMGPU_FUNCTION(cuDevicePrimaryCtxRetain, , (CUcontext * context, CUdevice device))
__SIMGPU_FUNCTION(cuDevicePrimaryCtxRelease, _v2, (CUdevice device))
__SIMGPU_FUNCTION(cuDevicePrimaryCtxReset, _v2, (CUdevice device))
__SIMGPU_FUNCTION(cuDevicePrimaryCtxSetFlags, _v2, (CUdevice device, unsigned flags))
__SIMGPU_FUNCTION(cuDevicePrimaryCtxGetState, , (CUdevice device, unsigned* flags, int* is_active))
__SIMGPU_FUNCTION(cuCtxCreate, _v4, (CUcontext * context, CUctxCreateParams* how, unsigned flags, CUdevice device))
__SIMGPU_FUNCTION(cuCtxDestroy, _v2, (CUcontext context))
__SIMGPU_FUNCTION(cuCtxPushCurrent, _v2, (CUcontext context))
__SIMGPU_FUNCTION(cuCtxPopCurrent, _v2, (CUcontext * context))
__SIMGPU_FUNCTION(cuCtxSetCurrent, , (CUcontext context))
__SIMGPU_FUNCTION(cuCtxGetCurrent, , (CUcontext * context))
__SIMGPU_FUNCTION(cuCtxGetDevice, , (CUdevice * device))
__SIMGPU_FUNCTION(cuCtxGetFlags, , (unsigned* flags))
__SIMGPU_FUNCTION(cuCtxGetId, , (CUcontext context, unsigned long long* id))
__SIMGPU_FUNCTION(cuCtxGetApiVersion, , (CUcontext context, unsigned* version))
__SIMGPU_FUNCTION(cuCtxSynchronize, , (void))
__SIMGPU_FUNCTION(cuCtxSetLimit, , (CUlimit limit, size_t value))
__SIMGPU_FUNCTION(cuCtxGetLimit, , (size_t* value, CUlimit limit))
__SIMGPU_FUNCTION(cuCtxSetCacheConfig, , (CUfunc_cache preference))
__SIMGPU_FUNCTION(cuCtxGetCacheConfig, , (CUfunc_cache * preference))
__SIMGPU_FUNCTION(cuCtxGetStreamPriorityRange, , (int* least, int* greatest))
__SIMGPU_FUNCTION(cuCtxEnablePeerAccess, , (CUcontext peer, unsigned flags))
__SIMGPU_FUNCTION(cuCtxDisablePeerAccess, , (CUcontext peer))
__SIMGPU_FUNCTION(cuProfilerStart, , (void))
__SIMGPU_FUNCTION(cuProfilerStop, , (void))

// Modules and libraries
__SIMGPU_FUNCTION(cuModuleLoad, , (CUmodule * module, const char* file))
__SIMGPU_FUNCTION(cuModuleLoadData, , (CUmodule * module, const void* image))
__SIMGPU_FUNCTION(cuModuleLoadDataEx, ,
                  (CUmodule * module, const void* image, unsigned count, CUjit_option* options, void** values))
__SIMGPU_FUNCTION(cuModuleLoadFatBinary, , (CUmodule * module, const void* image))
__SIMGPU_FUNCTION(cuModuleUnload, , (CUmodule module))
__SIMGPU_FUNCTION(cuModuleGetFunction, , (CUfunction * function, CUmodule module, const char* name))
__SIMGPU_FUNCTION(cuModuleGetGlobal, _v2, (CUdeviceptr * address, size_t* bytes, CUmodule module, const char* name))
__SIMGPU_FUNCTION(cuModuleGetLoadingMode, , (CUmoduleLoadingMode * mode))
__SIMGPU_FUNCTION(cuLibraryLoadData, ,
                  (CUlibrary * library, const void* image, CUjit_option* options, void** values, unsigned count,
                   CUlibraryOption* own_options, void** own_values, unsigned own_count))
__SIMGPU_FUNCTION(cuLibraryLoadFromFile, ,
                  (CUlibrary * library, const char* file, CUjit_option* options, void** values, unsigned count,
                   CUlibraryOption* own_options, void** own_values, unsigned own_count))
__SIMGPU_FUNCTION(cuLibraryUnload, , (CUlibrary library))
__SIMGPU_FUNCTION(cuLibraryGetModule, , (CUmodule * module, CUlibrary library))
__SIMGPU_FUNCTION(cuLibraryGetKernel, , (CUkernel * kernel, CUlibrary library, const char* name))
__SIMGPU_FUNCTION(cuLibraryGetKernelCount, , (unsigned* count, CUlibrary library))
__SIMGPU_FUNCTION(cuLibraryEnumerateKernels, , (CUkernel * kernels, unsigned room, CUlibrary library))
__SIMGPU_FUNCTION(cuLibraryGetGlobal, , (CUdeviceptr * address, size_t* bytes, CUlibrary library, const char* name))
__SIMGPU_FUNCTION(cuLibraryGetManaged, , (CUdeviceptr * address, size_t* bytes, CUlibrary library, const char* name))
__SIMGPU_FUNCTION(cuLinkCreate, _v2, (unsigned count, CUjit_option* options, void** values, CUlinkState* state))
__SIMGPU_FUNCTION(cuLinkAddData, _v2,
                  (CUlinkState state, CUjitInputType type, void* data, size_t size, const char* name, unsigned count,
                   CUjit_option* options, void** values))
__SIMGPU_FUNCTION(cuLinkAddFile, _v2,
                  (CUlinkState state, CUjitInputType type, const char* file, unsigned count, CUjit_option* options,
                   void** values))
__SIMGPU_FUNCTION(cuLinkComplete, , (CUlinkState state, void** image, size_t* size))
__SIMGPU_FUNCTION(cuLinkDestroy, , (CUlinkState state))

// Kernels and launches
__SIMGPU_FUNCTION(cuKernelGetFunction, , (CUfunction * function, CUkernel kernel))
__SIMGPU_FUNCTION(cuKernelGetLibrary, , (CUlibrary * library, CUkernel kernel))
__SIMGPU_FUNCTION(cuKernelGetName, , (const char** name, CUkernel kernel))
__SIMGPU_FUNCTION(cuKernelGetAttribute, ,
                  (int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device))
__SIMGPU_FUNCTION(cuKernelSetAttribute, , (CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device))
__SIMGPU_FUNCTION(cuKernelSetCacheConfig, , (CUkernel kernel, CUfunc_cache preference, CUdevice device))
__SIMGPU_FUNCTION(cuKernelGetParamInfo, , (CUkernel kernel, size_t index, size_t* offset, size_t* size))
__SIMGPU_FUNCTION(cuFuncGetModule, , (CUmodule * module, CUfunction function))
__SIMGPU_FUNCTION(cuFuncGetName, , (const char** name, CUfunction function))
__SIMGPU_FUNCTION(cuFuncGetAttribute, , (int* value, CUfunction_attribute attribute, CUfunction function))
__SIMGPU_FUNCTION(cuFuncSetAttribute, , (CUfunction function, CUfunction_attribute attribute, int value))
__SIMGPU_FUNCTION(cuFuncSetCacheConfig, , (CUfunction function, CUfunc_cache preference))
__SIMGPU_FUNCTION(cuFuncSetBlockShape, , (CUfunction function, int x, int y, int z))
__SIMGPU_FUNCTION(cuFuncGetParamInfo, , (CUfunction function, size_t index, size_t* offset, size_t* size))
__SIMGPU_FUNCTION(cuOccupancyMaxActiveBlocksPerMultiprocessor, ,
                  (int* blocks, CUfunction function, int block_size, size_t shared))
__SIMGPU_FUNCTION(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, ,
                  (int* blocks, CUfunction function, int block_size, size_t shared, unsigned flags))
__SIMGPU_FUNCTION(cuOccupancyMaxPotentialBlockSize, ,
                  (int* blocks, int* block_size, CUfunction function, CUoccupancyB2DSize shared_for, size_t shared,
                   int most))
__SIMGPU_FUNCTION(cuOccupancyMaxPotentialBlockSizeWithFlags, ,
                  (int* blocks, int* block_size, CUfunction function, CUoccupancyB2DSize shared_for, size_t shared,
                   int most, unsigned flags))
__SIMGPU_FUNCTION(cuOccupancyMaxActiveClusters, , (int* clusters, CUfunction function, const CUlaunchConfig* how))
__SIMGPU_STREAM_FUNCTION(cuLaunchKernel, , _ptsz,
                         (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                          unsigned block_y, unsigned block_z, unsigned shared, CUstream stream, void** arguments,
                          void** extra))
__SIMGPU_STREAM_FUNCTION(cuLaunchKernelEx, , _ptsz,
                         (const CUlaunchConfig* how, CUfunction function, void** arguments, void** extra))
__SIMGPU_STREAM_FUNCTION(cuLaunchCooperativeKernel, , _ptsz,
                         (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                          unsigned block_y, unsigned block_z, unsigned shared, CUstream stream, void** arguments))

// Memory and its pools
__SIMGPU_FUNCTION(cuMemGetInfo, _v2, (size_t* available, size_t* total))
__SIMGPU_FUNCTION(cuMemAlloc, _v2, (CUdeviceptr * address, size_t size))
__SIMGPU_FUNCTION(cuMemAllocPitch, _v2,
                  (CUdeviceptr * address, size_t* pitch, size_t width, size_t height, unsigned element_bytes))
__SIMGPU_FUNCTION(cuMemAllocManaged, , (CUdeviceptr * address, size_t size, unsigned flags))
__SIMGPU_FUNCTION(cuMemAllocHost, _v2, (void** pointer, size_t size))
__SIMGPU_FUNCTION(cuMemHostAlloc, , (void** pointer, size_t size, unsigned flags))
__SIMGPU_FUNCTION(cuMemFree, _v2, (CUdeviceptr address))
__SIMGPU_FUNCTION(cuMemFreeHost, , (void* pointer))
__SIMGPU_FUNCTION(cuMemHostRegister, _v2, (void* pointer, size_t size, unsigned flags))
__SIMGPU_FUNCTION(cuMemHostUnregister, , (void* pointer))
__SIMGPU_FUNCTION(cuMemHostGetDevicePointer, _v2, (CUdeviceptr * address, void* host, unsigned flags))
__SIMGPU_FUNCTION(cuMemHostGetFlags, , (unsigned* flags, void* host))
__SIMGPU_FUNCTION(cuMemGetAddressRange, _v2, (CUdeviceptr * start, size_t* bytes, CUdeviceptr address))
__SIMGPU_FUNCTION(cuPointerGetAttribute, , (void* value, CUpointer_attribute attribute, CUdeviceptr address))
__SIMGPU_FUNCTION(cuPointerGetAttributes, ,
                  (unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address))
__SIMGPU_STREAM_FUNCTION(cuMemPrefetchAsync, _v2, _ptsz,
                         (CUdeviceptr address, size_t size, CUmemLocation to, unsigned flags, CUstream stream))
__SIMGPU_FUNCTION(cuMemAdvise, _v2, (CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation place))
__SIMGPU_STREAM_FUNCTION(cuStreamAttachMemAsync, , _ptsz,
                         (CUstream stream, CUdeviceptr address, size_t size, unsigned flags))
__SIMGPU_STREAM_FUNCTION(cuMemAllocAsync, , _ptsz, (CUdeviceptr * address, size_t size, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemAllocFromPoolAsync, , _ptsz,
                         (CUdeviceptr * address, size_t size, CUmemoryPool pool, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemFreeAsync, , _ptsz, (CUdeviceptr address, CUstream stream))
__SIMGPU_FUNCTION(cuMemPoolCreate, , (CUmemoryPool * pool, const CUmemPoolProps* properties))
__SIMGPU_FUNCTION(cuMemPoolDestroy, , (CUmemoryPool pool))
__SIMGPU_FUNCTION(cuMemPoolTrimTo, , (CUmemoryPool pool, size_t size))
__SIMGPU_FUNCTION(cuMemPoolSetAttribute, , (CUmemoryPool pool, CUmemPool_attribute attribute, void* value))
__SIMGPU_FUNCTION(cuMemPoolGetAttribute, , (CUmemoryPool pool, CUmemPool_attribute attribute, void* value))
__SIMGPU_FUNCTION(cuMemPoolSetAccess, , (CUmemoryPool pool, const CUmemAccessDesc* accesses, size_t count))
__SIMGPU_FUNCTION(cuDeviceGetDefaultMemPool, , (CUmemoryPool * pool, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceGetMemPool, , (CUmemoryPool * pool, CUdevice device))
__SIMGPU_FUNCTION(cuDeviceSetMemPool, , (CUdevice device, CUmemoryPool pool))

// Copies and memsets
__SIMGPU_STREAM_FUNCTION(cuMemcpy, , _ptds, (CUdeviceptr target, CUdeviceptr source, size_t size))
__SIMGPU_STREAM_FUNCTION(cuMemcpyAsync, , _ptsz, (CUdeviceptr target, CUdeviceptr source, size_t size, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemcpyHtoD, _v2, _ptds, (CUdeviceptr target, const void* source, size_t size))
__SIMGPU_STREAM_FUNCTION(cuMemcpyHtoDAsync, _v2, _ptsz,
                         (CUdeviceptr target, const void* source, size_t size, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemcpyDtoH, _v2, _ptds, (void* target, CUdeviceptr source, size_t size))
__SIMGPU_STREAM_FUNCTION(cuMemcpyDtoHAsync, _v2, _ptsz,
                         (void* target, CUdeviceptr source, size_t size, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemcpyDtoD, _v2, _ptds, (CUdeviceptr target, CUdeviceptr source, size_t size))
__SIMGPU_STREAM_FUNCTION(cuMemcpyDtoDAsync, _v2, _ptsz,
                         (CUdeviceptr target, CUdeviceptr source, size_t size, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemcpy2D, _v2, _ptds, (const CUDA_MEMCPY2D* how))
__SIMGPU_STREAM_FUNCTION(cuMemcpy2DUnaligned, _v2, _ptds, (const CUDA_MEMCPY2D* how))
__SIMGPU_STREAM_FUNCTION(cuMemcpy2DAsync, _v2, _ptsz, (const CUDA_MEMCPY2D* how, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemcpy3D, _v2, _ptds, (const CUDA_MEMCPY3D* how))
__SIMGPU_STREAM_FUNCTION(cuMemcpy3DAsync, _v2, _ptsz, (const CUDA_MEMCPY3D* how, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemsetD8, _v2, _ptds, (CUdeviceptr target, unsigned char value, size_t count))
__SIMGPU_STREAM_FUNCTION(cuMemsetD8Async, , _ptsz,
                         (CUdeviceptr target, unsigned char value, size_t count, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemsetD2D8, _v2, _ptds,
                         (CUdeviceptr target, size_t pitch, unsigned char value, size_t width, size_t height))
__SIMGPU_STREAM_FUNCTION(cuMemsetD2D8Async, , _ptsz,
                         (CUdeviceptr target, size_t pitch, unsigned char value, size_t width, size_t height,
                          CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemsetD16, _v2, _ptds, (CUdeviceptr target, unsigned short value, size_t count))
__SIMGPU_STREAM_FUNCTION(cuMemsetD16Async, , _ptsz,
                         (CUdeviceptr target, unsigned short value, size_t count, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemsetD2D16, _v2, _ptds,
                         (CUdeviceptr target, size_t pitch, unsigned short value, size_t width, size_t height))
__SIMGPU_STREAM_FUNCTION(cuMemsetD2D16Async, , _ptsz,
                         (CUdeviceptr target, size_t pitch, unsigned short value, size_t width, size_t height,
                          CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemsetD32, _v2, _ptds, (CUdeviceptr target, unsigned value, size_t count))
__SIMGPU_STREAM_FUNCTION(cuMemsetD32Async, , _ptsz, (CUdeviceptr target, unsigned value, size_t count, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuMemsetD2D32, _v2, _ptds,
                         (CUdeviceptr target, size_t pitch, unsigned value, size_t width, size_t height))
__SIMGPU_STREAM_FUNCTION(cuMemsetD2D32Async, , _ptsz,
                         (CUdeviceptr target, size_t pitch, unsigned value, size_t width, size_t height,
                          CUstream stream))

// Arrays, textures and surfaces
__SIMGPU_FUNCTION(cuArrayCreate, _v2, (CUarray * array, const CUDA_ARRAY_DESCRIPTOR* how))
__SIMGPU_FUNCTION(cuArray3DCreate, _v2, (CUarray * array, const CUDA_ARRAY3D_DESCRIPTOR* how))
__SIMGPU_FUNCTION(cuArrayDestroy, , (CUarray array))
__SIMGPU_FUNCTION(cuTexObjectCreate, ,
                  (CUtexObject * texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* how,
                   const CUDA_RESOURCE_VIEW_DESC* view))
__SIMGPU_FUNCTION(cuTexObjectDestroy, , (CUtexObject texture))
__SIMGPU_FUNCTION(cuSurfObjectCreate, , (CUsurfObject * surface, const CUDA_RESOURCE_DESC* resource))
__SIMGPU_FUNCTION(cuSurfObjectDestroy, , (CUsurfObject surface))

// Streams and events
__SIMGPU_FUNCTION(cuStreamCreate, , (CUstream * stream, unsigned flags))
__SIMGPU_FUNCTION(cuStreamCreateWithPriority, , (CUstream * stream, unsigned flags, int priority))
__SIMGPU_FUNCTION(cuStreamDestroy, _v2, (CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuStreamGetFlags, , _ptsz, (CUstream stream, unsigned* flags))
__SIMGPU_STREAM_FUNCTION(cuStreamGetPriority, , _ptsz, (CUstream stream, int* priority))
__SIMGPU_STREAM_FUNCTION(cuStreamGetId, , _ptsz, (CUstream stream, unsigned long long* id))
__SIMGPU_STREAM_FUNCTION(cuStreamGetDevice, , _ptsz, (CUstream stream, CUdevice* device))
__SIMGPU_STREAM_FUNCTION(cuStreamGetCtx, , _ptsz, (CUstream stream, CUcontext* context))
__SIMGPU_STREAM_FUNCTION(cuStreamQuery, , _ptsz, (CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuStreamSynchronize, , _ptsz, (CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuStreamWaitEvent, , _ptsz, (CUstream stream, CUevent event, unsigned flags))
__SIMGPU_STREAM_FUNCTION(cuStreamAddCallback, , _ptsz,
                         (CUstream stream, CUstreamCallback callback, void* data, unsigned flags))
__SIMGPU_STREAM_FUNCTION(cuLaunchHostFunc, , _ptsz, (CUstream stream, CUhostFn function, void* data))
__SIMGPU_FUNCTION(cuEventCreate, , (CUevent * event, unsigned flags))
__SIMGPU_FUNCTION(cuEventDestroy, _v2, (CUevent event))
__SIMGPU_STREAM_FUNCTION(cuEventRecord, , _ptsz, (CUevent event, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuEventRecordWithFlags, , _ptsz, (CUevent event, CUstream stream, unsigned flags))
__SIMGPU_FUNCTION(cuEventQuery, , (CUevent event))
__SIMGPU_FUNCTION(cuEventSynchronize, , (CUevent event))
__SIMGPU_FUNCTION(cuEventElapsedTime, _v2, (float* milliseconds, CUevent start, CUevent end))

// Graphs
__SIMGPU_STREAM_FUNCTION(cuStreamBeginCapture, _v2, _ptsz, (CUstream stream, CUstreamCaptureMode mode))
__SIMGPU_STREAM_FUNCTION(cuStreamEndCapture, , _ptsz, (CUstream stream, CUgraph* graph))
__SIMGPU_STREAM_FUNCTION(cuStreamIsCapturing, , _ptsz, (CUstream stream, CUstreamCaptureStatus* status))
__SIMGPU_STREAM_FUNCTION(cuStreamGetCaptureInfo, _v3, _ptsz,
                         (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                          const CUgraphNode** after, const CUgraphEdgeData** edges, size_t* count))
__SIMGPU_STREAM_FUNCTION(cuStreamUpdateCaptureDependencies, _v2, _ptsz,
                         (CUstream stream, CUgraphNode* after, const CUgraphEdgeData* edges, size_t count,
                          unsigned flags))
__SIMGPU_FUNCTION(cuThreadExchangeStreamCaptureMode, , (CUstreamCaptureMode * mode))
__SIMGPU_FUNCTION(cuGraphCreate, , (CUgraph * graph, unsigned flags))
__SIMGPU_FUNCTION(cuGraphClone, , (CUgraph * clone, CUgraph graph))
__SIMGPU_FUNCTION(cuGraphDestroy, , (CUgraph graph))
__SIMGPU_FUNCTION(cuGraphAddKernelNode, _v2,
                  (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count,
                   const CUDA_KERNEL_NODE_PARAMS* how))
__SIMGPU_FUNCTION(cuGraphAddMemcpyNode, ,
                  (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count, const CUDA_MEMCPY3D* how,
                   CUcontext context))
__SIMGPU_FUNCTION(cuGraphAddMemsetNode, ,
                  (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count,
                   const CUDA_MEMSET_NODE_PARAMS* how, CUcontext context))
__SIMGPU_FUNCTION(cuGraphAddHostNode, ,
                  (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count,
                   const CUDA_HOST_NODE_PARAMS* how))
__SIMGPU_FUNCTION(cuGraphAddEmptyNode, , (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count))
__SIMGPU_FUNCTION(cuGraphAddChildGraphNode, ,
                  (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count, CUgraph child))
__SIMGPU_FUNCTION(cuGraphAddEventRecordNode, ,
                  (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count, CUevent event))
__SIMGPU_FUNCTION(cuGraphAddEventWaitNode, ,
                  (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, size_t count, CUevent event))
__SIMGPU_FUNCTION(cuGraphAddDependencies, _v2,
                  (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
                   size_t count))
__SIMGPU_FUNCTION(cuGraphRemoveDependencies, _v2,
                  (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
                   size_t count))
__SIMGPU_FUNCTION(cuGraphGetNodes, , (CUgraph graph, CUgraphNode* nodes, size_t* count))
__SIMGPU_FUNCTION(cuGraphGetRootNodes, , (CUgraph graph, CUgraphNode* nodes, size_t* count))
__SIMGPU_FUNCTION(cuGraphGetEdges, _v2,
                  (CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges, size_t* count))
__SIMGPU_FUNCTION(cuGraphNodeGetType, , (CUgraphNode node, CUgraphNodeType* type))
__SIMGPU_FUNCTION(cuGraphKernelNodeSetParams, _v2, (CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* how))
__SIMGPU_FUNCTION(cuGraphInstantiateWithFlags, , (CUgraphExec * exec, CUgraph graph, unsigned long long flags))
__SIMGPU_STREAM_FUNCTION(cuGraphInstantiateWithParams, , _ptsz,
                         (CUgraphExec * exec, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS* how))
__SIMGPU_STREAM_FUNCTION(cuGraphUpload, , _ptsz, (CUgraphExec exec, CUstream stream))
__SIMGPU_STREAM_FUNCTION(cuGraphLaunch, , _ptsz, (CUgraphExec exec, CUstream stream))
__SIMGPU_FUNCTION(cuGraphExecUpdate, _v2, (CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo* info))
__SIMGPU_FUNCTION(cuGraphExecKernelNodeSetParams, _v2,
                  (CUgraphExec exec, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* how))
__SIMGPU_FUNCTION(cuGraphExecDestroy, , (CUgraphExec exec))
