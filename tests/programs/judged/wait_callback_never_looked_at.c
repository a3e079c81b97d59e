// A callback times a read, prints and sets a flag. The host uses the read's target with no look at the flag.
// expect: missing-wait
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../opencl.h"

static const char* source = "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0) + 1; }";
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void CL_CALLBACK on_read(cl_event event, cl_int status, void* is_done) {
  cl_ulong end;
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  clReleaseEvent(event);
  puts("the read has ended");
  pthread_mutex_lock(&mutex);
  *(int*)is_done = status == CL_COMPLETE;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&mutex);
}

int main(void) {
  cl_command_queue queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_kernel kernel = make_kernel(source, "count");

  const size_t n = 40;
  int *values = calloc(n, sizeof(int)), is_done = 0;
  cl_event read;
  cl_mem x = clCreateBuffer(context, 0, n * sizeof(int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  puts("reading");
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, n * sizeof(int), values, 0, NULL, &read);
  clSetEventCallback(read, CL_COMPLETE, on_read, &is_done);
  clFlush(queue);
  puts("waiting"), fflush(stdout), usleep(1000);
  printf("%d\n", values[3]);  // <-
  clFinish(queue);
}
