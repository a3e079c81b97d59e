// The host fills coarse-grained shared memory through mappings of parts that share pages, and probes for a device.
// expect: clean
// seeds: 3
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

enum { part = 700, parts = 5, n = part * parts };

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "twice", NULL);
  int is_right = clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 1, &device, NULL) == CL_DEVICE_NOT_FOUND;

  int *values = clSVMAlloc(context, CL_MEM_READ_WRITE, n * sizeof(int), 0), own[part];
  for (int first = 0; first < n; first += part) {
    for (int i = 0; i < part; ++i) own[i] = first + i;
    clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, values + first, sizeof own, 0, NULL, NULL);
    memcpy(values + first, own, sizeof own);
    clEnqueueSVMUnmap(queue, values + first, 0, NULL, NULL);
  }
  const size_t size = n;
  clSetKernelArgSVMPointer(kernel, 0, values);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
  for (int first = 0; first < n; first += part) {
    for (int i = 0; i < part; ++i) own[i] = 2 * (first + i);
    clEnqueueSVMMap(queue, CL_FALSE, CL_MAP_READ, values + first, sizeof own, 0, NULL, NULL);
    clFinish(queue);
    is_right &= memcmp(values + first, own, sizeof own) == 0;
    clEnqueueSVMUnmap(queue, values + first, 0, NULL, NULL);
  }
  clFinish(queue);
  clSVMFree(context, values);
  puts(is_right ? "ok" : "wrong");
}
