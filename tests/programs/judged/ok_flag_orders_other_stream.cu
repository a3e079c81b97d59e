// Once the host has polled a kernel's flag, it reads the results and gives them to another stream, many times over.
// expect: clean
// seeds: 3
#include <atomic>
#include <cstdio>

constexpr int n = 3000;

__global__ void produce(int* results, volatile int* flag, int round) {
  for (int i = 0; i < n; ++i) results[i] = round;
  __threadfence_system();
  *flag = round;
}

__global__ void consume(const int* results, int* sum) { *sum += results[n / 2]; }

int main() {
  int *results, *flag, *sum;
  cudaStream_t producer, consumer;
  cudaStreamCreate(&producer);
  cudaStreamCreate(&consumer);
  cudaHostAlloc(&results, n * sizeof(int), cudaHostAllocMapped);
  cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
  cudaHostAlloc(&sum, sizeof(int), cudaHostAllocMapped);
  *flag = *sum = 0;
  for (int round = 1; round <= 100; ++round) {
    produce<<<1, 1, 0, producer>>>(results, flag, round);
    while (*static_cast<volatile int*>(flag) != round) {}
    std::atomic_thread_fence(std::memory_order_acquire);
    if (results[0] != round || results[n - 1] != round) return printf("round %d is wrong\n", round), 1;
    consume<<<1, 1, 0, consumer>>>(results, sum);
    cudaStreamSynchronize(consumer);
  }
  puts(*sum == 5050 ? "ok" : "the sum is wrong");
}
