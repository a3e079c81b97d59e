// The host learns in each of these ways that a read's callback has run, and then uses the target and a second queue.
// expect: clean
// seeds: 3
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../opencl.h"

enum { n = 5000 };
enum Way { spin, condition, semaphore, text, pipe_end, user_event, second_callback, slow, waiting_thread, ways };

struct HandOver {
  enum Way way;
  int* values;
  atomic_int flag, relayed;
  int is_done, ends[2];
  char text[8];
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  sem_t semaphore;
  cl_event user_event;
};

static const char* source = "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0) + 1; }";
static cl_command_queue queue, other;
static cl_kernel kernel;
static cl_mem x;

static void CL_CALLBACK tell(cl_event event, cl_int status, void* data) {
  struct HandOver* own = data;
  if (own->values[n - 1] != n) abort();
  switch (own->way) {
    case condition:
      pthread_mutex_lock(&own->mutex);
      own->is_done = 1;
      pthread_cond_signal(&own->changed);
      pthread_mutex_unlock(&own->mutex);
      break;
    case semaphore:
    case waiting_thread: sem_post(&own->semaphore); break;
    case text:
      strcpy(own->text, "done");
      break;
    case pipe_end: write(own->ends[1], "", 1); break;
    case user_event: clSetUserEventStatus(own->user_event, CL_COMPLETE); break;
    case slow:
      atomic_store(&own->flag, 1);
      usleep(1000);
      atomic_store(&own->relayed, 1);
      break;
    default: atomic_store(&own->flag, 1);
  }
}

static void CL_CALLBACK relay_in_callback(cl_event event, cl_int status, void* data) {
  struct HandOver* own = data;
  atomic_store(&own->relayed, 1 + atomic_load(&own->flag));
}

static void* relay_in_thread(void* data) {
  struct HandOver* own = data;
  sem_wait(&own->semaphore);
  atomic_store(&own->relayed, 1);
  return NULL;
}

static void learn(struct HandOver* own) {
  char byte;
  cl_event marker;
  switch (own->way) {
    case condition:
      pthread_mutex_lock(&own->mutex);
      while (!own->is_done) pthread_cond_wait(&own->changed, &own->mutex);
      pthread_mutex_unlock(&own->mutex);
      break;
    case semaphore: sem_wait(&own->semaphore); break;
    case text:
      while (((volatile char*)own->text)[3] != 'e') {}
      break;
    case pipe_end: read(own->ends[0], &byte, 1); break;
    case user_event: clWaitForEvents(1, &own->user_event); break;
    case second_callback:
      do {
        atomic_store(&own->relayed, 0);
        clEnqueueMarkerWithWaitList(other, 0, NULL, &marker);
        clSetEventCallback(marker, CL_COMPLETE, relay_in_callback, own);
        clFlush(other);
        while (atomic_load(&own->relayed) == 0) {}
      } while (atomic_load(&own->relayed) != 2);
      break;
    case slow:
    case waiting_thread:
      while (atomic_load(&own->relayed) == 0) {}
      break;
    default:
      while (atomic_load(&own->flag) == 0) {}
  }
}

static int is_right(enum Way way) {
  struct HandOver* own = calloc(1, sizeof *own);
  const size_t size = n;
  const int zero = 0;
  cl_event read;
  pthread_t thread;
  own->way = way;
  own->values = calloc(n, sizeof(int));
  own->user_event = clCreateUserEvent(context, NULL);
  pthread_mutex_init(&own->mutex, NULL);
  pthread_cond_init(&own->changed, NULL);
  sem_init(&own->semaphore, 0, 0);
  if (pipe(own->ends) != 0) return 0;
  if (way == waiting_thread) pthread_create(&thread, NULL, relay_in_thread, own), usleep(10000);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, n * sizeof(int), own->values, 0, NULL, &read);
  clSetEventCallback(read, CL_COMPLETE, tell, own);
  clFlush(queue);
  learn(own);
  const int is_whole = write(own->ends[1], own->values, n * sizeof(int)) == n * sizeof(int);
  const int is_there = own->values[0] == 1 && own->values[n / 2] == n / 2 + 1;
  own->values[n - 1] = 0;
  clEnqueueFillBuffer(other, x, &zero, sizeof zero, 0, n * sizeof(int), 0, NULL, NULL);
  clFinish(other);
  if (way == waiting_thread) pthread_join(thread, NULL);
  return is_whole && is_there;
}

static void CL_CALLBACK free_source(cl_event event, cl_int status, void* values) { free(values); }

// The host never hears of the callback, but may get the same bytes from the allocator again.
static void write_and_forget(void) {
  for (int round = 0; round < 3; ++round) {
    int* values = malloc(n * sizeof(int));
    cl_event written;
    for (int i = 0; i < n; ++i) values[i] = round;
    clEnqueueWriteBuffer(queue, x, CL_FALSE, 0, n * sizeof(int), values, 0, NULL, &written);
    clSetEventCallback(written, CL_COMPLETE, free_source, values);
  }
  clFinish(queue);
}

int main(void) {
  queue = make_queue(0);
  kernel = make_kernel(source, "count");
  other = make_queue(0);
  x = clCreateBuffer(context, 0, n * sizeof(int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof x, &x);
  write_and_forget();
  for (enum Way way = 0; way < ways; ++way) {
    if (!is_right(way)) return printf("way %d gives wrong values\n", way), 1;
  }
  puts("ok");
}
