// System calls, signals, threads and string functions use the bytes next to those of transfers that are under way.
// expect: clean
#include <stdio.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../opencl.h"

static const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

static volatile sig_atomic_t signals, alarms;
static void on_signal(int number) { signals += number == SIGUSR1, alarms += number == SIGALRM; }
static void await_alarm(void) {
  while (alarms == 0) {}
}
static void* fill(void* bytes) { return memset(bytes, 7, 16); }

int main(void) {
  cl_command_queue queue = make_queue(0);
  cl_kernel kernel = make_kernel(source, "twice");

  struct { char before[13]; int source[64]; char between[29]; int target[64]; char after[16]; } host = {"twelve chars", {21}};
  const size_t n = 64;
  int ends[2], is_right = pipe(ends) == 0, sum = 0;
  cl_mem x = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof host.source, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  signal(SIGUSR1, on_signal);
  for (int step = 0; step < 7; ++step) {
    pthread_t thread;
    clEnqueueWriteBuffer(queue, x, CL_FALSE, 0, sizeof host.source, host.source, 0, NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof host.target, host.target, 0, NULL, NULL);
    strcpy(host.between, "twenty-eight characters here");
    is_right &= strlen(host.before) == 12 && strlen(host.between) == 28 && host.source[0] == 21;
    if (step == 0) is_right &= write(ends[1], host.source, 4) == 4 && read(ends[0], host.after, 4) == 4 && host.after[0] == 21;
    if (step == 1) is_right &= raise(SIGUSR1) == 0 && signals == 1;
    if (step == 2) pthread_create(&thread, NULL, fill, host.after), pthread_join(thread, NULL), is_right &= host.after[15] == 7;
    if (step == 3) is_right &= system("exit 0") == 0;
    for (int i = 0; step == 4 && i < 100000; ++i) host.after[i % 16] = (char)i;
    if (step == 5) signal(SIGALRM, on_signal), ualarm(20000, 0);
    if (step == 5) clFlush(queue), await_alarm();
    clFinish(queue);
    sum += host.target[0];
  }
  // The same array may be written and then read back, since the queue orders the two.
  clEnqueueWriteBuffer(queue, x, CL_FALSE, 0, sizeof host.source, host.source, 0, NULL, NULL);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof host.source, host.source, 0, NULL, NULL);
  puts(is_right && sum == 7 * 42 && host.source[0] == 42 ? "ok" : "wrong");
}
