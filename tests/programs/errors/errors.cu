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

void misuse(int* device) {
  void* pointer;
  int host[64] = {}, number;
  cudaDeviceProp properties;
  SHOW(cudaSetDevice(99));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetDeviceProperties(&properties, -1));
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));

  SHOW(cudaMalloc(&pointer, size_t(1) << 50));
  SHOW(cudaMalloc((void**)nullptr, 4));
  SHOW(cudaMalloc(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 4, 64));
  SHOW(cudaHostAlloc(&pointer, 4, 64));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFreeHost(device));
  SHOW(cudaMalloc(&pointer, 4));
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostUnregister(host));

  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 1, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, 65));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(on_host, host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaGetSymbolAddress(&pointer, on_host));

  cudaStream_t stream;
  cudaEvent_t start, stop, untimed;
  float time;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaEventCreateWithFlags(&start, 64));
  SHOW(cudaEventRecord(nullptr));
  cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  SHOW(cudaEventQuery(start));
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

  cudaGetLastError();
  LAUNCH(idle<<<1, 2048>>>());
  LAUNCH(idle<<<0, 1>>>());
  LAUNCH(idle<<<1, 0>>>());
  LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(idle<<<dim3(1, 65536), 1>>>());
  LAUNCH(idle<<<1, 1, 49153>>>());
  LAUNCH(bounded<<<1, 128>>>());
  SHOW(cudaLaunchKernel((const void*)misuse, 1, 1, nullptr, 0, nullptr));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 0, 0));
}

int main(int count, char** words) {
  int *device, number;
  if (cudaMalloc(&device, 64) != cudaSuccess || cudaMemset(device, 0, 64) != cudaSuccess) return 3;
  const std::string crash = count > 1 ? words[1] : "";
  if (crash.empty()) return misuse(device), 0;
  if (crash == "null") store<<<1, 1>>>(nullptr);
  if (crash == "far") store<<<1, 1>>>(device + (1LL << 36));
  if (crash == "misaligned") store<<<1, 1>>>((int*)((char*)device + 1));
  if (crash == "assert") insist<<<1, 1>>>(0);
  if (crash == "trap") trap<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&device, 4));
  SHOW(cudaGetDeviceCount(&number));
  LAUNCH(idle<<<1, 1>>>());
}
