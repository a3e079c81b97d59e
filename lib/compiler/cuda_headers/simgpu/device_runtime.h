// Dynamic parallelism: launches from kernels, and the part of the runtime that kernels may call.
#pragma once

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

// The PTX table has these. Stored objects call them, so none is ever changed.
extern "C" {
__device__ void __simgpu_configure_child(const size_t* configuration);
__device__ void* __simgpu_new_handle();
__device__ void __simgpu_order_children(unsigned records, cudaEvent_t event, cudaStream_t stream);
__device__ unsigned __simgpu_last_error(unsigned clears);

// Where Clang compiles the device's code, it turns <<<...>>> into a call of this, and then of the kernel itself.
__SIMGPU_BOTH cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = nullptr) {
#ifdef __CUDA_ARCH__
  const size_t configuration[] = {grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, (size_t)stream};
  __simgpu_configure_child(configuration);
#endif
  return cudaSuccess;
}

// A Clang that knows launches from kernels calls these two. lib/compiler/llvm_version.cpp turns that into the above.
__device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
__SIMGPU_DEVICE cudaError_t cudaLaunchDevice(void*, void*, dim3 grid, dim3 block, unsigned shared = 0,
                                             cudaStream_t stream = nullptr) {
  return cudaConfigureCall(grid, block, shared, stream);
}
}

namespace __simgpu {

// Clang objects to a launch in a lambda only if it sees device code call that, which it does not through a variable.
template <class Launch>
struct Child {
  static constexpr void (Launch::*call)() const = &Launch::operator();
};

template <bool is_relocatable, class Launch>
__SIMGPU_BOTH void launch_child(const Launch& launch) {
  static_assert(is_relocatable, "a launch from a kernel needs relocatable device code: add -rdc=true");
  (launch.*Child<Launch>::call)();
}

}  // namespace __simgpu

// lib/compiler/nvcc_dialect.cpp puts this around each launch in device code.
#ifndef __CLANG_RDC__
#define __SIMGPU_CHILD(...) ::__simgpu::launch_child<false>([&] { __VA_ARGS__; })
#else
#define __SIMGPU_CHILD(...) ::__simgpu::launch_child<true>([&] { __VA_ARGS__; })

static __SIMGPU_DEVICE cudaError_t cudaGetLastError() { return cudaError_t(__simgpu_last_error(1)); }
static __SIMGPU_DEVICE cudaError_t cudaPeekAtLastError() { return cudaError_t(__simgpu_last_error(0)); }

static __SIMGPU_DEVICE const char* cudaGetErrorName(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) return "cudaErrorMemoryAllocation";
  return error == cudaSuccess ? "cudaSuccess" : "cudaErrorInvalidConfiguration";
}

static __SIMGPU_DEVICE const char* cudaGetErrorString(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) return "out of memory";
  return error == cudaSuccess ? "no error" : "invalid configuration argument";
}

static __SIMGPU_DEVICE cudaError_t cudaGetDevice(int* device) { return *device = 0, cudaSuccess; }
static __SIMGPU_DEVICE cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }

static __SIMGPU_DEVICE cudaError_t cudaMalloc(void** pointer, size_t size) {
  *pointer = malloc(size);
  return *pointer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

template <class T>
static __SIMGPU_DEVICE cudaError_t cudaMalloc(T** pointer, size_t size) {
  return cudaMalloc((void**)pointer, size);
}

static __SIMGPU_DEVICE cudaError_t cudaFree(void* pointer) { return free(pointer), cudaSuccess; }

static __SIMGPU_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return *stream = cudaStream_t(__simgpu_new_handle()), cudaSuccess;
}

static __SIMGPU_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  return *event = cudaEvent_t(__simgpu_new_handle()), cudaSuccess;
}

static __SIMGPU_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
static __SIMGPU_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

static __SIMGPU_DEVICE cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) {
  return __simgpu_order_children(1, event, stream), cudaSuccess;
}

static __SIMGPU_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned = 0) {
  return __simgpu_order_children(0, event, stream), cudaSuccess;
}

namespace __simgpu {
template <class>
__global__ void copy(void* target, const void* source, size_t size) {
  __builtin_memcpy(target, source, size);
}

template <class>
__global__ void fill(void* target, int value, size_t size) {
  __builtin_memset(target, value, size);
}
}  // namespace __simgpu

// As templates, these add their kernels only to the programs that use them.
template <class Used = void>
__SIMGPU_DEVICE cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t size, cudaMemcpyKind,
                                            cudaStream_t stream = nullptr) {
  return __SIMGPU_CHILD(__simgpu::copy<Used><<<1, 1, 0, stream>>>(target, source, size)), cudaSuccess;
}

template <class Used = void>
__SIMGPU_DEVICE cudaError_t cudaMemsetAsync(void* target, int value, size_t size, cudaStream_t stream = nullptr) {
  return __SIMGPU_CHILD(__simgpu::fill<Used><<<1, 1, 0, stream>>>(target, value, size)), cudaSuccess;
}
#endif
