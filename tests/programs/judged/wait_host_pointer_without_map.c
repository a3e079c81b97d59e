// The host reads the array behind a CL_MEM_USE_HOST_PTR buffer after a kernel wrote it, without mapping it.
// expect: missing-wait
#include <stdio.h>
#include <stdlib.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  const size_t n = 1024;
  int* values = aligned_alloc(4096, n * sizeof(int));
  for (size_t i = 0; i < n; ++i) values[i] = (int)i;
  cl_mem x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, n * sizeof(int), values, NULL);

  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clFinish(queue);
  printf("%d\n", values[21]);  // <-

  clReleaseMemObject(x);
  free(values);
  return 0;
}
