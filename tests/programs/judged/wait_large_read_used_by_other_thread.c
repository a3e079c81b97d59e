// A second thread uses the middle of a large read that nobody has waited for.
// expect: missing-wait
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <pthread.h>
#include <stdlib.h>

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

static void* show(void* values) {
  printf("%d\n", ((int*)values)[100000]);  // <-
  return NULL;
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "twice", NULL);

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
