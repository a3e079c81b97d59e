// A kernel posts a value with a flag, and the host takes the value before it has polled the flag.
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
  Mailbox* box;
  cudaHostAlloc(&box, sizeof *box, cudaHostAllocMapped);
  box->value = box->is_full = 0;
  post<<<1, 1>>>(box, 7);
  const int value = box->value;  // <-
  while (box->is_full == 0) {}
  printf("%d\n", value);
  cudaDeviceSynchronize();
}
