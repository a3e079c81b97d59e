// A second thread uses the middle of a large read that nobody has waited for.
// expect: missing-wait
#include <stdio.h>
#include <pthread.h>
#include <stdlib.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

static void* show(void* values) {
  printf("%d\n", ((int*)values)[100000]);  // <-
  return NULL;
}

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  const size_t bytes = 1 << 20;
  int* values = calloc(1, bytes);
  pthread_t thread;
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, bytes, values, 0, NULL, NULL);
  pthread_create(&thread, NULL, show, values);
  pthread_join(thread, NULL);
  clFinish(queue);
  clReleaseKernel(kernel);
}
