// The host computes for long beside a callback's flag, and later uses a small read's target with no wait.
// expect: missing-wait
// seeds: 3
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0) + 1; }";

static void CL_CALLBACK on_end(cl_event event, cl_int status, void* data) { *(int*)data = 1; }

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "count");

  const size_t n = 40;
  int is_done = 0;
  volatile int sum = 0;
  static int values[40];
  cl_event launch;
  cl_mem x = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, &launch);
  clSetEventCallback(launch, CL_COMPLETE, on_end, &is_done);
  for (int i = 0; i < 100000; ++i) sum += i % 3;
  clFinish(queue);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL);
  printf("%d %d\n", sum, values[3]);  // <-
  clFinish(queue);
}
