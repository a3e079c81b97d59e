// The host reads the array behind a CL_MEM_USE_HOST_PTR buffer after a kernel wrote it, without mapping it.
// expect: missing-wait
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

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
