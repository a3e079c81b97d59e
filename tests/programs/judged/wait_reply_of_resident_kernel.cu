// A resident kernel serves requests in mapped memory, and the host takes each reply before it has polled for it.
// expect: missing-wait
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
    const int reply = channel->reply;  // <-
    while (channel->answered != round) {}
    printf("%d\n", reply);
  }
  cudaDeviceSynchronize();
}
