// The host maps the first half of some coarse-grained shared memory, and reads one element more.
// expect: missing-wait
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

  const int one = 1, half = 20;
  int* values = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * half * sizeof(int), 0);
  clEnqueueSVMMemFill(queue, values, &one, sizeof one, 2 * half * sizeof(int), 0, NULL, NULL);
  clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values, half * sizeof(int), 0, NULL, NULL);
  int sum = 0;
  for (int i = 0; i <= half; ++i) sum += values[i];  // <-
  clEnqueueSVMUnmap(queue, values, 0, NULL, NULL);
  clFinish(queue);
  printf("%d\n", sum);
}
