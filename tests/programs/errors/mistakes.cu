// The host's mistakes. An argument picks one, and its line ends in a comment with that name and the finding's kind.
#include <cstring>
#include <string>

__global__ void fill(int* data) { data[threadIdx.x] = 1; }  // managed-overrun: out-of-bounds
__global__ void bump(int* data) { data[threadIdx.x] += 1; }  // kernel-after-free: use-after-free
__global__ void poke(int* data) { *data = 1; }  // host-pointer-in-kernel: out-of-bounds
__global__ void leap(int* data, int* to) { data[to - data] = 1; }  // into-a-neighbour: out-of-bounds
__global__ void race(int* data) { *data = threadIdx.x; }  // managed-race: data-race

__managed__ int shared_values[4];
__global__ void overrun_variable() { shared_values[threadIdx.x] = 1; }  // variable-overrun: out-of-bounds
__constant__ int table[4];

struct Holder {
  int* data;
};

int main(int, char** words) {
  const std::string mistake = words[1];
  int host[32] = {}, *device, *managed, *pinned;
  cudaStream_t first, second;
  cudaMalloc(&device, 16 * sizeof(int));  // leak: leak
  cudaMallocManaged(&managed, 16 * sizeof(int));
  cudaMallocHost(&pinned, 16 * sizeof(int));
  cudaMemset(device, 0, 16 * sizeof(int));
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);

  if (mistake == "overrun") cudaMemcpy(device + 1, host, 16 * sizeof(int), cudaMemcpyHostToDevice);  // overrun: out-of-bounds
  if (mistake == "pinned-overrun") cudaMemcpy(pinned + 1, device, 16 * sizeof(int), cudaMemcpyDeviceToHost);  // pinned-overrun: out-of-bounds
  if (mistake == "memset") cudaMemset(device - 1, 0, 8);  // memset: out-of-bounds
  if (mistake == "symbol") cudaMemcpyToSymbol(table, host, 5 * sizeof(int));  // symbol: out-of-bounds
  if (mistake == "direction") cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost);  // direction: address-space
  if (mistake == "not-from-host") cudaMemcpy(device, device + 1, 4, cudaMemcpyHostToDevice);  // not-from-host: address-space
  if (mistake == "wrong-free") cudaFree(pinned);  // wrong-free: address-space
  if (mistake == "host-read") return device[3];  // host-read: address-space
  if (mistake == "host-memcpy") std::memcpy(host, device, mistake.size());  // host-memcpy: address-space
  if (mistake == "field") cudaMalloc(&reinterpret_cast<Holder*>(device)->data, 4);  // field: address-space
  if (mistake == "managed-overrun") fill<<<1, 17>>>(managed);
  if (mistake == "variable-overrun") overrun_variable<<<1, 5>>>();
  if (mistake == "into-a-neighbour") leap<<<1, 1>>>(managed, pinned);
  if (mistake == "managed-race") race<<<1, 2>>>(managed);
  if (mistake == "host-pointer-in-kernel") poke<<<1, 1>>>(host);
  if (mistake == "streams" || mistake == "early-free") bump<<<1, 16, 0, first>>>(device);
  if (mistake == "streams") bump<<<1, 16, 0, second>>>(device);  // streams: missing-wait
  if (mistake == "early-free") return cudaFreeAsync(device, second);  // early-free: missing-wait

  cudaStreamDestroy(second);
  cudaFreeHost(pinned);
  cudaFree(managed);
  if (mistake != "leak") cudaFree(device);
  if (mistake == "double-free") cudaFree(device);  // double-free: use-after-free
  if (mistake == "copy-after-free") cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);  // copy-after-free: use-after-free
  if (mistake == "kernel-after-free") bump<<<1, 1>>>(device);
  if (mistake == "host-after-free") return *managed;  // host-after-free: use-after-free
  if (mistake == "dead-stream") cudaStreamSynchronize(second);  // dead-stream: use-after-free
}
