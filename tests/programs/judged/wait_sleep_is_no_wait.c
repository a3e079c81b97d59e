// The host prints and sleeps in the place of waiting for a read, and then copies its target.
// expect: missing-wait
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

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

  const size_t n = 40;
  int *values = calloc(n, sizeof(int)), copy[40];
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof copy, values, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof copy, values, 0, NULL, NULL);
  puts("waiting"), fflush(stdout), usleep(1000);
  memcpy(copy, values, n * sizeof(int));  // <-
  clFinish(queue);
  printf("%d\n", copy[0]);
}
