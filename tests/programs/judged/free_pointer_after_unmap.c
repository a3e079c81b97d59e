// The host reads results through a mapping's pointer after it was unmapped.
// expect: use-after-free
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

  const size_t n = 64;
  cl_mem x = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, n * sizeof(int), NULL, NULL);
  int* mapped = clEnqueueMapBuffer(queue, x, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, n * sizeof(int), 0, NULL, NULL, NULL);
  for (size_t i = 0; i < n; ++i) mapped[i] = (int)i;
  clEnqueueUnmapMemObject(queue, x, mapped, 0, NULL, NULL);

  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clFinish(queue);
  printf("%d\n", mapped[21]);  // <-
  return 0;
}
