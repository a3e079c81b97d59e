// A callback starts a thread, which reads what the copy before the callback has written.
// expect: clean
// seeds: 3
#include <pthread.h>
#include <semaphore.h>

#include <cstdio>

int* seen;
sem_t is_read;

__global__ void set(int* cell) { *cell = 7; }

void* read_result(void*) {
  if (*seen == 7) std::puts("ok");
  sem_post(&is_read);
  return nullptr;
}

int main() {
  int* cell;
  sem_init(&is_read, 0, 0);
  cudaMalloc(&cell, sizeof *cell);
  cudaMallocHost(&seen, sizeof *seen);
  set<<<1, 1>>>(cell);
  cudaMemcpyAsync(seen, cell, sizeof *seen, cudaMemcpyDeviceToHost);
  const auto start_reader = [](void*) {
    pthread_t reader;
    pthread_create(&reader, nullptr, read_result, nullptr);
    pthread_detach(reader);
  };
  cudaLaunchHostFunc(nullptr, start_reader, nullptr);
  sem_wait(&is_read);
}
