// The host fills coarse-grained shared memory through mappings of parts that share pages, and probes for a device.
// expect: clean
// seeds: 3
#include <stdio.h>
#include <string.h>

#include "../opencl.h"

enum { part = 700, parts = 5, n = part * parts };

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");
  int is_right = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &(cl_uint){0}) == CL_DEVICE_NOT_FOUND;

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
