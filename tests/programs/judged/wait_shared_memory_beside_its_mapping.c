// The host maps the first half of some coarse-grained shared memory, and reads one element more.
// expect: missing-wait
#include <stdio.h>

#include "../opencl.h"

int main(void) {
  cl_command_queue queue = make_queue(0);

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
