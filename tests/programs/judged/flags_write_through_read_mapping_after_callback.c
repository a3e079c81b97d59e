// The host waits for the callback of a mapping for reading, and then writes through it.
// expect: access-flags
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0) + 1; }";
static volatile int is_done;

static void CL_CALLBACK on_end(cl_event event, cl_int status, void* data) { is_done = 1; }

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "count");

  const size_t n = 4096;
  cl_event mapped;
  cl_mem x = clCreateBuffer(context, 0, n * sizeof(int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  int* values = clEnqueueMapBuffer(queue, x, CL_FALSE, CL_MAP_READ, 0, n * sizeof(int), 0, NULL, &mapped, NULL);
  clSetEventCallback(mapped, CL_COMPLETE, on_end, NULL);
  clFlush(queue);
  while (!is_done) {}
  printf("%d\n", values[3]);
  values[n / 2] = 0;  // <-
  clEnqueueUnmapMemObject(queue, x, values, 0, NULL, NULL);
  clFinish(queue);
}
