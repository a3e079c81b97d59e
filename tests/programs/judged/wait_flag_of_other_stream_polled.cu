// Two streams post a value each, with a flag. The host polls one flag, and takes both values.
// expect: missing-wait
#include <cstdio>

struct Mailbox {
  int value;
  volatile int is_full;
};

__global__ void post(Mailbox* box, int value) {
  box->value = value;
  __threadfence_system();
  box->is_full = 1;
}

int main() {
  Mailbox* boxes;
  cudaStream_t streams[2];
  cudaHostAlloc(&boxes, 2 * sizeof *boxes, cudaHostAllocMapped);
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreate(&streams[i]);
    boxes[i].value = boxes[i].is_full = 0;
  }
  for (int i = 0; i < 2; ++i) post<<<1, 1, 0, streams[i]>>>(&boxes[i], 7);
  while (boxes[1].is_full == 0) {}
  const int second = boxes[1].value;
  const int first = boxes[0].value;  // <-
  printf("%d\n", first + second);
  cudaDeviceSynchronize();
}
