// The host refills the array behind a CL_MEM_USE_HOST_PTR buffer with no mapping, and a kernel reads the buffer.
// expect: missing-wait
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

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

  int values[64] = {1};
  const size_t n = 64;
  cl_mem x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof values, values, NULL);
  values[5] = 2;
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);  // <-
  clFinish(queue);
  clReleaseMemObject(x);
}
