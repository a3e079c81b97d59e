// A callback holds its stream back until the host, which has the lock when it queues that, opens a gate.
// build: -O2
// expect: clean
#include <condition_variable>
#include <cstdio>
#include <mutex>

__global__ void twice(int* x) { *x *= 2; }

std::mutex mutex;
std::condition_variable changed;
bool is_open = false, has_ended = false;

void pass_gate(void*) {
  std::unique_lock<std::mutex> lock(mutex);
  changed.wait(lock, [] { return is_open; });
}

void announce_end(void*) {
  std::lock_guard<std::mutex> lock(mutex);
  has_ended = true;
  changed.notify_all();
}

int main() {
  int* x;
  cudaStream_t stream;
  cudaMallocHost(&x, sizeof(int));
  cudaStreamCreate(&stream);
  *x = 21;
  twice<<<1, 1, 0, stream>>>(x);
  cudaStreamSynchronize(stream);
  std::unique_lock<std::mutex> lock(mutex);
  cudaLaunchHostFunc(stream, pass_gate, nullptr);
  twice<<<1, 1, 0, stream>>>(x);
  cudaLaunchHostFunc(stream, announce_end, nullptr);
  is_open = true;
  changed.notify_all();
  changed.wait(lock, [] { return has_ended; });
  puts(*x == 84 ? "ok" : "wrong");
}
