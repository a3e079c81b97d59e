// A resident kernel doubles what the host copies to the device on another stream, with a flag each way.
// expect: clean
#include <atomic>
#include <cstdio>

__global__ void serve(volatile int* asked, volatile int* answered, const int* request, int* reply, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    while (*asked != round) {}
    __threadfence_system();
    *reply = 2 * *request;
    __threadfence_system();
    *answered = round;
  }
}

int main() {
  const int rounds = 5;
  int *flags, *staged, *request, *reply;
  cudaStream_t serving, copying;
  cudaStreamCreateWithFlags(&serving, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&copying, cudaStreamNonBlocking);
  cudaHostAlloc(&flags, 2 * sizeof(int), cudaHostAllocMapped);
  cudaMallocHost(&staged, sizeof(int));
  cudaMalloc(&request, sizeof(int));
  cudaMalloc(&reply, sizeof(int));
  volatile int &asked = flags[0], &answered = flags[1];
  asked = answered = 0;
  serve<<<1, 1, 0, serving>>>(&asked, &answered, request, reply, rounds);
  bool is_right = true;
  for (int round = 1; round <= rounds; ++round) {
    *staged = round;
    cudaMemcpyAsync(request, staged, sizeof(int), cudaMemcpyHostToDevice, copying);
    cudaStreamSynchronize(copying);
    asked = round;
    while (answered != round) {}
    std::atomic_thread_fence(std::memory_order_acquire);
    cudaMemcpyAsync(staged, reply, sizeof(int), cudaMemcpyDeviceToHost, copying);
    cudaStreamSynchronize(copying);
    is_right &= *staged == 2 * round;
  }
  puts(cudaDeviceSynchronize() == cudaSuccess && is_right ? "ok" : "wrong");
}
