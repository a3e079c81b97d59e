// Two reads have a callback each. The host waits for the first callback, and uses the targets of both.
// expect: missing-wait
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "../opencl.h"

static const char* source = "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0) + 1; }";

static void CL_CALLBACK on_read(cl_event event, cl_int status, void* count) { atomic_fetch_add((atomic_int*)count, 1); }

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "count");

  const size_t half = 10000, n = 2 * half;
  int* values = calloc(n, sizeof(int));
  static atomic_int ended[2];
  cl_mem x = clCreateBuffer(context, 0, n * sizeof(int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  for (size_t i = 0; i < 2; ++i) {
    cl_event read;
    clEnqueueReadBuffer(queue, x, CL_FALSE, i * half * sizeof(int), half * sizeof(int), values + i * half, 0, NULL, &read);
    clSetEventCallback(read, CL_COMPLETE, on_read, &ended[i]);
  }
  clFlush(queue);
  while (atomic_load(&ended[0]) == 0) {}
  long sum = 0;
  for (size_t i = 0; i < half / 2; ++i) sum += values[i];
  sum += values[n - 1];  // <-
  clFinish(queue);
  printf("%ld\n", sum);
}
