// With per-thread default streams, each function that takes or implies a stream has a second symbol.
#pragma once

// clang-format off
#define __SIMGPU_PER_THREAD_FUNCTIONS(X) \
  X(cudaMemcpy, _ptds) \
  X(cudaMemcpy2D, _ptds) \
  X(cudaMemcpy3D, _ptds) \
  X(cudaMemcpyToSymbol, _ptds) \
  X(cudaMemcpyFromSymbol, _ptds) \
  X(cudaMemset, _ptds) \
  X(cudaMemset2D, _ptds) \
  X(cudaMemset3D, _ptds) \
  X(cudaMemcpyAsync, _ptsz) \
  X(cudaMemcpy2DAsync, _ptsz) \
  X(cudaMemcpy3DAsync, _ptsz) \
  X(cudaMemcpyToSymbolAsync, _ptsz) \
  X(cudaMemcpyFromSymbolAsync, _ptsz) \
  X(cudaMemsetAsync, _ptsz) \
  X(cudaMemset2DAsync, _ptsz) \
  X(cudaMemset3DAsync, _ptsz) \
  X(cudaMallocAsync, _ptsz) \
  X(cudaMallocFromPoolAsync, _ptsz) \
  X(cudaFreeAsync, _ptsz) \
  X(cudaStreamAttachMemAsync, _ptsz) \
  X(cudaMemcpyPeerAsync, _ptsz) \
  X(cudaStreamGetFlags, _ptsz) \
  X(cudaStreamGetPriority, _ptsz) \
  X(cudaStreamGetDevice, _ptsz) \
  X(cudaStreamGetId, _ptsz) \
  X(cudaStreamGetAttribute, _ptsz) \
  X(cudaStreamSetAttribute, _ptsz) \
  X(cudaStreamIsCapturing, _ptsz) \
  X(cudaStreamSynchronize, _ptsz) \
  X(cudaStreamQuery, _ptsz) \
  X(cudaLaunchHostFunc, _ptsz) \
  X(cudaStreamAddCallback, _ptsz) \
  X(cudaEventRecord, _ptsz) \
  X(cudaEventRecordWithFlags, _ptsz) \
  X(cudaStreamWaitEvent, _ptsz) \
  X(cudaStreamBeginCapture, _ptsz) \
  X(cudaStreamBeginCaptureToGraph, _ptsz) \
  X(cudaStreamEndCapture, _ptsz) \
  X(cudaStreamGetCaptureInfo, _ptsz) \
  X(cudaStreamUpdateCaptureDependencies, _ptsz) \
  X(cudaGraphUpload, _ptsz) \
  X(cudaGraphLaunch, _ptsz) \
  X(cudaMemcpyToArray, _ptds) \
  X(cudaMemcpyFromArray, _ptds) \
  X(cudaMemcpy2DToArray, _ptds) \
  X(cudaMemcpy2DFromArray, _ptds) \
  X(cudaMemcpy2DToArrayAsync, _ptsz) \
  X(cudaMemcpy2DFromArrayAsync, _ptsz) \
  X(cudaLaunchKernelExC, _ptsz) \
  X(cudaLaunchCooperativeKernel, _ptsz) \
  X(cudaLaunchKernel, _ptsz) \
  X(__cudaPushCallConfiguration, _ptsz)
// clang-format on

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __SIMGPU_PRAGMA(words) _Pragma(#words)
#define __SIMGPU_RENAME(name, suffix) __SIMGPU_PRAGMA(redefine_extname name name##suffix)
__SIMGPU_PER_THREAD_FUNCTIONS(__SIMGPU_RENAME)
#undef __SIMGPU_RENAME
#undef __SIMGPU_PRAGMA
#endif
