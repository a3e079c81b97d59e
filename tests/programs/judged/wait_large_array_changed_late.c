// Many small launches read a large buffer whose array is the host's. Before the last two, the host changes the element
// that only the last one reads, with no mapping.
// expect: missing-wait
// seeds: 3
#include <stdlib.h>

#include "../opencl.h"

static const char* source = "kernel void take(global const int* x, global int* y, int i) { y[0] = x[i]; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "take");

  const size_t n = 1 << 22, one = 1;
  const int launches = 20;
  int* values = calloc(n, sizeof(int));
  cl_mem x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, n * sizeof(int), values, NULL);
  cl_mem y = clCreateBuffer(context, 0, sizeof(int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clSetKernelArg(kernel, 1, sizeof y, &y);
  for (int i = 0; i < launches; ++i) {
    if (i == launches - 2) values[launches - 1] = 7;
    clSetKernelArg(kernel, 2, sizeof i, &i);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);  // <-
    clFinish(queue);
  }
}
