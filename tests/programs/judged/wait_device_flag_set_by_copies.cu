// A resident kernel answers in the host's memory, and polls a flag in the device's. The copy that sets it is no atomic.
// expect: missing-wait
#include <cstdio>

__global__ void serve(volatile int* asked, volatile int* answered, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    *answered = round;
    while (*asked != round) {}
  }
}

int main() {
  const int rounds = 3;
  int *asked, *answered;
  cudaStream_t serving, copying;
  cudaStreamCreateWithFlags(&serving, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&copying, cudaStreamNonBlocking);
  cudaHostAlloc(&answered, sizeof(int), cudaHostAllocMapped);
  *answered = 0;
  cudaMalloc(&asked, sizeof(int));
  cudaMemset(asked, 0, sizeof(int));
  cudaDeviceSynchronize();
  serve<<<1, 1, 0, serving>>>(asked, answered, rounds);
  for (int round = 1; round <= rounds; ++round) {
    while (*static_cast<volatile int*>(answered) != round) {}
    cudaMemcpyAsync(asked, &round, sizeof round, cudaMemcpyHostToDevice, copying);  // <-
    cudaStreamSynchronize(copying);
  }
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
