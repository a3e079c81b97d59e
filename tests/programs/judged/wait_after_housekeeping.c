// The host frees a large block, looks at files and wakes nobody between a small read and its use of the target.
// expect: missing-wait
// seeds: 3
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <unistd.h>

#include "../opencl.h"

static void set_up(void) {}

int main(void) {
  cl_command_queue queue = make_queue(0);
  int* values = aligned_alloc(4096, 4096);
  void* block = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const int first[8] = {0};
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof first, (void*)first, NULL);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof first, values, 0, NULL, NULL);
  munmap(block, 1 << 20);
  pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_up);
  struct timeval moment = {0, 1000};
  if (access(".", R_OK) == 0) select(0, NULL, NULL, NULL, &moment);
  printf("%d\n", values[3]);  // <-
  clFinish(queue);
}
