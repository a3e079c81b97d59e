// The source of a write that does not block is refilled before the write was waited for.
// expect: missing-wait
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  int chunk[64], result[128];
  const size_t n = 128;
  cl_mem x = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof result, NULL, NULL);
  for (int half = 0; half < 2; ++half) {
    for (int i = 0; i < 64; ++i) chunk[i] = half * 64 + i;  // <-
    clEnqueueWriteBuffer(queue, x, CL_FALSE, half * sizeof chunk, sizeof chunk, chunk, 0, NULL, NULL);
  }
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL);
  printf("%d\n", result[1]);
  return 0;
}
