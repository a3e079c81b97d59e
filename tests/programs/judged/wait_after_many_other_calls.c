// The host makes thousands of other calls between a small read and its use of the target.
// expect: missing-wait
// seeds: 3
#include <stdio.h>
#include <stdlib.h>

#include "../opencl.h"

int main(void) {
  cl_command_queue queue = make_queue(0);
  int* values = aligned_alloc(4096, 4096);
  const int first[8] = {0};
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof first, (void*)first, NULL);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof first, values, 0, NULL, NULL);
  for (int i = 0; i < 5000; ++i) clFlush(queue);
  printf("%d\n", values[3]);  // <-
  clFinish(queue);
}
