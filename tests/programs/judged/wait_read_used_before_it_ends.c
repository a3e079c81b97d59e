// The host uses the destination of a read that does not block before it waits for the read.
// expect: missing-wait
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  int values[64] = {21};
  const size_t n = 64;
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL);
  clFlush(queue);
  printf("%d\n", values[0]);  // <-
  clFinish(queue);
  return 0;
}
