// A fast timer's handler uses the bytes next to those of transfers, wherever it interrupts the host or simgpu.
// expect: clean
// seeds: 3
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "../opencl.h"

struct Host {
  volatile int ticks, failures, steps;
  int sink, values[16];
};
static struct Host* host;

static void tick(int number) {
  ++host->ticks;
  host->failures += write(host->sink, &host->sink, sizeof(int)) != sizeof(int);
}

int main(void) {
  cl_command_queue queue = make_queue(0);
  struct Host own = {.sink = open("/dev/null", O_WRONLY), .values = {5}};
  host = &own;
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof own.values, own.values, NULL);
  signal(SIGALRM, tick);
  ualarm(150, 150);
  int sum = 0, rounds = 0;
  for (; rounds < 500 || own.ticks < 500; ++rounds) {
    clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof own.values, own.values, 0, NULL, NULL);
    ++own.steps;
    getpid();
    clFlush(queue);
    clFinish(queue);
    sum += own.values[0];
  }
  ualarm(0, 0);
  puts(sum == 5 * rounds && own.steps == rounds && own.failures == 0 ? "ok" : "wrong");
}
