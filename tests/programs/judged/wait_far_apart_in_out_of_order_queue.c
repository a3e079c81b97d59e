// An out-of-order queue fills each element of a buffer by a command of its own, and the first element twice.
// expect: missing-wait
// seeds: 3
#include <stdio.h>

#include "../opencl.h"

int main(void) {
  cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

  const int n = 4096;
  cl_mem x = clCreateBuffer(context, 0, n * sizeof(int), NULL, NULL);
  for (int i = 0; i <= n; ++i) clEnqueueFillBuffer(queue, x, &i, sizeof i, i % n * sizeof i, sizeof i, 0, NULL, NULL);  // <-
  clFinish(queue);
}
