// A kernel that stays resident serves requests that the host posts in mapped memory, with a flag each way.
// expect: clean
#include <atomic>
#include <cstdio>

struct Channel {
  int request, reply;
  volatile int asked, answered;
};

__global__ void serve(Channel* channel, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    while (channel->asked != round) {}
    __threadfence_system();
    channel->reply = 2 * channel->request;
    __threadfence_system();
    channel->answered = round;
  }
}

int main() {
  const int rounds = 20;
  Channel* channel;
  cudaHostAlloc(&channel, sizeof(Channel), cudaHostAllocMapped);
  channel->asked = channel->answered = 0;
  serve<<<1, 1>>>(channel, rounds);
  for (int round = 1; round <= rounds; ++round) {
    channel->request = round;
    std::atomic_thread_fence(std::memory_order_release);
    channel->asked = round;
    while (channel->answered != round) {}
    std::atomic_thread_fence(std::memory_order_acquire);
    if (channel->reply != 2 * round) return printf("round %d got %d\n", round, channel->reply), 1;
  }
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "the launch failed");
}
