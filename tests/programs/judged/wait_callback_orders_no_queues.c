// A kernel has a callback, which the host never looks at. A second queue reads what the kernel writes.
// expect: missing-wait
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

static const char* source = "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0) + 1; }";
static volatile int is_done;

static void CL_CALLBACK on_end(cl_event event, cl_int status, void* data) { is_done = 1; }

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "count", NULL);
  cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);

  int values[40];
  const size_t n = 40;
  cl_event launch;
  cl_mem x = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, &launch);
  clSetEventCallback(launch, CL_COMPLETE, on_end, NULL);
  clFlush(queue);
  clEnqueueReadBuffer(other, x, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);  // <-
  printf("%d\n", values[3]);
}
