// The host reads results through a mapping's pointer after it was unmapped.
// expect: use-after-free
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  const size_t n = 64;
  cl_mem x = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, n * sizeof(int), NULL, NULL);
  int* mapped = clEnqueueMapBuffer(queue, x, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, n * sizeof(int), 0, NULL, NULL, NULL);
  for (size_t i = 0; i < n; ++i) mapped[i] = (int)i;
  clEnqueueUnmapMemObject(queue, x, mapped, 0, NULL, NULL);

  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clFinish(queue);
  printf("%d\n", mapped[21]);  // <-
  return 0;
}
