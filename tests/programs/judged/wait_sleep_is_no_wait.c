// The host prints and sleeps in the place of waiting for a read, and then copies its target.
// expect: missing-wait
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  const size_t n = 40;
  int *values = calloc(n, sizeof(int)), copy[40];
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof copy, values, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof copy, values, 0, NULL, NULL);
  puts("waiting"), fflush(stdout), usleep(1000);
  memcpy(copy, values, n * sizeof(int));  // <-
  clFinish(queue);
  printf("%d\n", copy[0]);
}
