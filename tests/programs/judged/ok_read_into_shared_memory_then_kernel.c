// A read that does not block fills fine-grained shared memory, which the next kernel of the queue uses.
// expect: clean
#include <stdio.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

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
