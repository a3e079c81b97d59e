// The host corrects an element through a mapping that was made only for reading.
// expect: access-flags
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  int values[64] = {1, 2, 3};
  const size_t n = 64;
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  int* mapped = clEnqueueMapBuffer(queue, x, CL_TRUE, CL_MAP_READ, 0, sizeof values, 0, NULL, NULL, NULL);
  if (mapped[3] == 0) mapped[3] = 4;  // <-
  clEnqueueUnmapMemObject(queue, x, mapped, 0, NULL, NULL);

  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  printf("%d\n", values[3]);
  return 0;
}
