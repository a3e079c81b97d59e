// Provokes each error of the runtime and prints its code. A crash spoils the device, so an argument picks one.
#include <cassert>
#include <cstdio>
#include <string>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#define LAUNCH(...) (__VA_ARGS__, printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())))

__device__ int table[4];
int on_host;

__global__ void idle() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int* target) { *target = 1; }
__global__ void insist(int value) { assert(value > 0); }
__global__ void trap() { __trap(); }

__global__ void linger(unsigned* out) {
  unsigned state = 1;
  for (int i = 0; i < 20000000; ++i) state = state * state + i;
  *out = state;
}

void CUDART_CB call_from_callback(void* result) { *static_cast<cudaError_t*>(result) = cudaDeviceSynchronize(); }

void misuse_the_device() {
  int number;
  cudaDeviceProp properties;
  SHOW(cudaSetDevice(99));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetDeviceProperties(&properties, -1));
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceEnablePeerAccess(9, 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 1));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaDeviceDisablePeerAccess(9));
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 9));
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaSetDeviceFlags(3));
  SHOW(cudaSetDeviceFlags(1024));
  SHOW(cudaDeviceSetLimit(cudaLimit(99), 1));
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCache(9)));
}

void misuse_memory(int* device) {
  void* pointer;
  int host[64] = {}, *pinned, *managed;
  size_t size;
  unsigned flags;
  cudaMemPool_t pool;
  cudaMallocHost(&pinned, 64), cudaMallocManaged(&managed, 64);
  SHOW(cudaMalloc(&pointer, size_t(1) << 50));
  SHOW(cudaMalloc((void**)nullptr, 4));
  SHOW(cudaMalloc(&pointer, 0));
  SHOW(cudaMallocPitch(&pointer, &size, size_t(1) << 30, size_t(1) << 20));
  SHOW(cudaMallocPitch(&pointer, &size, 0, 0));
  SHOW(cudaMallocAsync(&pointer, 0, nullptr));
  SHOW(cudaMallocHost(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 4, 64));
  SHOW(cudaHostAlloc(&pointer, 4, 64));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(managed));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeAsync(nullptr, nullptr));
  SHOW(cudaFreeAsync(host, nullptr));
  SHOW(cudaMalloc(&pointer, 4));
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostUnregister(host + 1));
  SHOW(cudaFreeHost(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(pinned));
  SHOW(cudaHostUnregister(device));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(pinned, 64, 0));
  SHOW(cudaHostRegister(device, 64, 0));
  SHOW(cudaHostGetFlags(&flags, host));
  SHOW(cudaStreamAttachMemAsync(nullptr, device, 0, cudaMemAttachGlobal));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 9));
}

void misuse_copies(int* device) {
  void* pointer;
  int host[64] = {}, *pinned, *managed;
  cudaMallocHost(&pinned, 64), cudaMallocManaged(&managed, 64);
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(pinned, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, pinned, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, pinned, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(managed, host, 4, cudaMemcpyDeviceToHost));
  SHOW((host[0] = 7, cudaMemcpy(device, host, 4, cudaMemcpyHostToHost)));
  SHOW(cudaMemcpy(device + 1, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host + 1, device + 1, 4, cudaMemcpyHostToHost));
  printf("copied in the wrong direction: %d\n", host[1]);
  SHOW(cudaMemcpyAsync(device, device + 1, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, device + 4, 4, 4, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyAsync(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyAsync(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyAsync(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy2D(host, 4, device, 4, 4, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 4, 4, 2, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(device, 4, host, 4, 4, 2, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, pinned, 128, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(device, host, 0, cudaMemcpyKind(7)));
  SHOW(cudaMemcpyPeer(device, 0, device + 1, 9, 4));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 32, host, 8, 8, 3, cudaMemcpyHostToDevice));
  cudaMemcpy3DParms volume = {};
  SHOW(cudaMemcpy3D(&volume));
  volume.dstPtr = make_cudaPitchedPtr(device, 8, 8, 2), volume.srcPtr = make_cudaPitchedPtr(host, 8, 8, 2);
  volume.kind = cudaMemcpyHostToDevice;
  SHOW((volume.extent = make_cudaExtent(12, 2, 2), cudaMemcpy3D(&volume)));
  SHOW((volume.extent = make_cudaExtent(8, 3, 2), cudaMemcpy3D(&volume)));
  SHOW((volume.extent = make_cudaExtent(8, 2, 5), cudaMemcpy3D(&volume)));
  SHOW((volume.extent = make_cudaExtent(8, 2, 2), volume.dstPos.x = 4, cudaMemcpy3D(&volume)));
  SHOW((volume.dstPos = make_cudaPos(0, 1, 0), cudaMemcpy3D(&volume)));
  SHOW((volume.dstPos = make_cudaPos(0, 0, 0), volume.extent = make_cudaExtent(12, 1, 1), cudaMemcpy3D(&volume)));
  SHOW((volume.extent = make_cudaExtent(12, 2, 1), cudaMemcpy3D(&volume)));
  SHOW((volume.extent = make_cudaExtent(8, 3, 1), cudaMemcpy3D(&volume)));
  SHOW(cudaMemset3D(volume.dstPtr, 0, make_cudaExtent(8, 3, 2)));
  SHOW(cudaMemset3D(volume.dstPtr, 0, make_cudaExtent(8, 3, 1)));
  SHOW((volume.dstPtr.ysize = volume.srcPtr.ysize = 0, cudaMemcpy3D(&volume)));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(device, 0, 65));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(on_host, host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, table, 4, 16));
  SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaGetSymbolAddress(&pointer, on_host));
  SHOW(cudaGetSymbolAddress(&pointer, table));
  SHOW(cudaFree(pointer));
}

void misuse_streams(int* device) {
  cudaStream_t stream;
  cudaEvent_t start, stop, untimed;
  float time;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaEventCreateWithFlags(&start, 64));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaEventSynchronize(nullptr));
  SHOW(cudaStreamWaitEvent(nullptr, nullptr));
  SHOW(cudaStreamAddCallback(nullptr, nullptr, nullptr, 0));
  cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  SHOW(cudaEventQuery(start));
  SHOW(cudaEventSynchronize(start));
  SHOW(cudaStreamWaitEvent(nullptr, start));
  SHOW(cudaStreamWaitEvent(nullptr, start, 8));
  SHOW(cudaEventRecordWithFlags(start, nullptr, 8));
  SHOW(cudaEventElapsedTime(&time, start, stop));
  cudaGetLastError();
  cudaEventRecord(start);
  linger<<<1, 1>>>((unsigned*)device);
  cudaEventRecord(stop), cudaEventRecord(untimed);
  SHOW(cudaEventElapsedTime(&time, start, stop));
  linger<<<1, 1>>>((unsigned*)device);
  SHOW(cudaStreamQuery(nullptr));
  SHOW(cudaGetLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaEventElapsedTime(&time, start, untimed));
  cudaError_t from_callback = cudaSuccess;
  cudaLaunchHostFunc(nullptr, call_from_callback, &from_callback), cudaDeviceSynchronize();
  SHOW(from_callback);
}

void misuse_launches() {
  int number;
  cudaFuncAttributes attributes;
  cudaGetLastError();
  LAUNCH(idle<<<1, 2048>>>());
  LAUNCH(idle<<<0, 1>>>());
  LAUNCH(idle<<<1, 0>>>());
  LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(idle<<<dim3(1, 65536), 1>>>());
  LAUNCH(idle<<<1, 1, 49153>>>());
  LAUNCH(bounded<<<1, 128>>>());
  SHOW(cudaLaunchKernel((const void*)misuse_launches, 1, 1, nullptr, 0, nullptr));
  SHOW(cudaLaunchKernel((const void*)nullptr, 1, 1, nullptr, 0, nullptr));
  SHOW(cudaFuncGetAttributes(&attributes, (const void*)misuse_launches));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttribute(999), 1));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  SHOW(cudaFuncSetCacheConfig(idle, cudaFuncCache(9)));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 0, 0));
}

int main(int count, char** words) {
  int *device, number;
  cudaDeviceProp properties;
  setvbuf(stdout, nullptr, _IOLBF, 0);
  if (cudaMalloc(&device, 64) != cudaSuccess || cudaMemset(device, 0, 64) != cudaSuccess) return 3;
  const std::string crash = count > 1 ? words[1] : "none";
  if (crash == "none") {
    misuse_the_device(), misuse_memory(device), misuse_copies(device), misuse_streams(device), misuse_launches();
    return 0;
  }
  if (crash == "null") store<<<1, 1>>>(nullptr);
  if (crash == "far") store<<<1, 1>>>(device + (1LL << 36));
  if (crash == "misaligned") store<<<1, 1>>>((int*)((char*)device + 1));
  if (crash == "assert") insist<<<1, 1>>>(0);
  if (crash == "trap") trap<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&device, 4));
  SHOW(cudaGetLastError());
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaGetDevice(&number));
  SHOW(cudaSetDevice(0));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  SHOW(cudaFree(device));
  LAUNCH(idle<<<1, 1>>>());
  SHOW(cudaDeviceReset());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&device, 4));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMalloc(&device, 4));
}
