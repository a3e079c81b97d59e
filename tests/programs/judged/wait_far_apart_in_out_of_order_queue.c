// An out-of-order queue fills each element of a buffer by a command of its own, and the first element twice.
// expect: missing-wait
// seeds: 3
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);

  const int n = 4096;
  cl_mem x = clCreateBuffer(context, 0, n * sizeof(int), NULL, NULL);
  for (int i = 0; i <= n; ++i) clEnqueueFillBuffer(queue, x, &i, sizeof i, i % n * sizeof i, sizeof i, 0, NULL, NULL);  // <-
  clFinish(queue);
}
