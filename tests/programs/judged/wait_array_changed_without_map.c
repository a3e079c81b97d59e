// The host refills the array behind a CL_MEM_USE_HOST_PTR buffer with no mapping, and a kernel reads the buffer.
// expect: missing-wait
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  int values[64] = {1};
  const size_t n = 64;
  cl_mem x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof values, values, NULL);
  values[5] = 2;
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);  // <-
  clFinish(queue);
  clReleaseMemObject(x);
}
