// A read that does not block fills fine-grained shared memory, which the next kernel of the queue uses.
// expect: clean
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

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

  const size_t n = 4096, bytes = n * sizeof(int);
  const int three = 3;
  cl_mem threes = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
  int* shared = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes, 0);
  clEnqueueFillBuffer(queue, threes, &three, sizeof three, 0, bytes, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, threes, CL_FALSE, 0, bytes, shared, 0, NULL, NULL);
  clSetKernelArgSVMPointer(kernel, 0, shared);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clEnqueueWriteBuffer(queue, threes, CL_FALSE, 0, bytes, shared, 0, NULL, NULL);
  int last = 0;
  clEnqueueReadBuffer(queue, threes, CL_TRUE, bytes - sizeof last, sizeof last, &last, 0, NULL, NULL);
  if (shared[0] != 6 || last != 6) return printf("%d and %d are not 6\n", shared[0], last), 1;
  puts("ok");
}
