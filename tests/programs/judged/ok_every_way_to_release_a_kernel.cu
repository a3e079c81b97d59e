// The host sets a kernel's flag in ways that tell simgpu nothing, and then only blocks on a callback or spins.
// expect: clean
#include <semaphore.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

struct Mailbox {
  int request[7], go;
};

__global__ void answer_when_told(Mailbox* mailbox, volatile int* answer) {
  while (*(volatile int*)&mailbox->go == 0) {}
  __threadfence_system();
  *answer = mailbox->request[0];
}

Mailbox *mailbox, *letter;
int* answer;
cudaStream_t serving, other;
sem_t has_ended;

void by_store() {
  mailbox->request[0] = letter->request[0];
  __atomic_store_n(&mailbox->go, 1, __ATOMIC_RELEASE);
}

void by_wide_store() {
  mailbox->request[0] = letter->request[0];
  memcpy(mailbox->request + 1, letter->request + 1, sizeof *letter - sizeof(int));
}

void by_system_call() {
  mailbox->request[0] = letter->request[0];
  int ends[2];
  if (pipe(ends) != 0 || write(ends[1], &letter->go, sizeof(int)) < 0 || read(ends[0], &mailbox->go, sizeof(int)) < 0)
    perror("pipe");
}

void by_signal() {
  signal(SIGALRM, [](int) { by_store(); });
  const itimerval soon{{0, 0}, {0, 20000}};
  setitimer(ITIMER_REAL, &soon, nullptr);
}

void by_copy() {
  mailbox->request[0] = letter->request[0];
  cudaMemcpyAsync(&mailbox->go, &letter->go, sizeof(int), cudaMemcpyHostToHost, other);
}

void by_callback() {
  mailbox->request[0] = letter->request[0];
  cudaLaunchHostFunc(other, [](void*) { __atomic_store_n(&mailbox->go, 1, __ATOMIC_RELEASE); }, nullptr);
}

int main() {
  cudaStreamCreateWithFlags(&serving, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaMallocHost(&mailbox, sizeof *mailbox);
  cudaMallocHost(&letter, sizeof *letter);
  cudaMallocHost(&answer, sizeof *answer);
  sem_init(&has_ended, 0, 0);
  int round = 0;
  for (const bool blocks : {true, false}) {
    for (void (*release)() : {by_store, by_wide_store, by_system_call, by_signal, by_copy, by_callback}) {
      *mailbox = {};
      *letter = {{++round}, 1};
      *answer = 0;
      answer_when_told<<<1, 1, 0, serving>>>(mailbox, answer);
      if (blocks) cudaLaunchHostFunc(serving, [](void*) { sem_post(&has_ended); }, nullptr);
      release();
      while (blocks ? sem_wait(&has_ended) != 0 : __atomic_load_n(answer, __ATOMIC_ACQUIRE) == 0) {}
      if (*answer != round) return printf("round %d got %d\n", round, *answer), 1;
      cudaDeviceSynchronize();
    }
  }
  puts("ok");
}
