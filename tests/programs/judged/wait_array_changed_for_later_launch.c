// The host changes a buffer's array with no mapping. The first launch after that reads another element,
// and the second that one.
// expect: missing-wait
// seeds: 3
#include "../opencl.h"

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel("kernel void raise(global int* x) { ++x[get_global_id(0)]; }", "raise");

  static int values[2];
  const size_t first = 0, second = 1, one = 1;
  cl_mem x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof values, values, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  values[second] = 7;
  clEnqueueNDRangeKernel(queue, kernel, 1, &first, &one, NULL, 0, NULL, NULL);
  clEnqueueNDRangeKernel(queue, kernel, 1, &second, &one, NULL, 0, NULL, NULL);  // <-
  clFinish(queue);
}
