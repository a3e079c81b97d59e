// A kernel has a callback, which the host never looks at. A second queue reads what the kernel writes.
// expect: missing-wait
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0) + 1; }";
static volatile int is_done;

static void CL_CALLBACK on_end(cl_event event, cl_int status, void* data) { is_done = 1; }

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "count");
  cl_command_queue other = make_queue(0);

  int values[40];
  const size_t n = 40;
  cl_event launch;
  cl_mem x = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, &launch);
  clSetEventCallback(launch, CL_COMPLETE, on_end, NULL);
  clFlush(queue);
  clEnqueueReadBuffer(other, x, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);  // <-
  printf("%d\n", values[3]);
}
