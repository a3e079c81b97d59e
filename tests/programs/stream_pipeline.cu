// Chunks go through an upload, a compute and a download stream, with events between them and two sets of buffers.
#include <future>
#include <vector>

#include "check.h"

__global__ void cube(const int* in, long long* out) {
  const long long value = in[blockIdx.x * blockDim.x + threadIdx.x];
  out[blockIdx.x * blockDim.x + threadIdx.x] = value * value * value;
}

constexpr int chunks = 8, chunk = 4096;

struct Totals {
  const long long* results;
  std::vector<long long> sums;
  std::promise<void> ended;
};

void CUDART_CB add_chunk(void* data) {
  Totals& totals = *static_cast<Totals*>(data);
  long long sum = 0;
  for (int i = 0; i < chunk; ++i) sum += totals.results[totals.sums.size() * chunk + i];
  totals.sums.push_back(sum);
}

void CUDART_CB announce(cudaStream_t, cudaError_t, void* data) { static_cast<Totals*>(data)->ended.set_value(); }

int main() {
  int *input, *in[2];
  long long *results, *out[2];
  CHECK(cudaMallocHost(&input, chunks * chunk * sizeof(int)));
  CHECK(cudaHostAlloc(&results, chunks * chunk * sizeof(long long), cudaHostAllocDefault));
  for (int i = 0; i < chunks * chunk; ++i) input[i] = i % 100 + i / chunk;
  cudaStream_t up, work, down;
  for (cudaStream_t* stream : {&up, &work, &down}) CHECK(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
  cudaEvent_t uploaded, computed[2], downloaded[2], start, stop;
  for (cudaEvent_t* event : {&uploaded, computed, computed + 1, downloaded, downloaded + 1})
    CHECK(cudaEventCreateWithFlags(event, cudaEventDisableTiming));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  for (int set = 0; set < 2; ++set) {
    CHECK(cudaMalloc(&in[set], chunk * sizeof(int)));
    CHECK(cudaMalloc(&out[set], chunk * sizeof(long long)));
  }

  Totals totals{results};
  CHECK(cudaEventRecord(start, up));
  for (int c = 0; c < chunks; ++c) {
    const int set = c % 2;
    CHECK(cudaStreamWaitEvent(up, computed[set]));
    CHECK(cudaMemcpyAsync(in[set], input + c * chunk, chunk * sizeof(int), cudaMemcpyHostToDevice, up));
    CHECK(cudaEventRecord(uploaded, up));
    CHECK(cudaStreamWaitEvent(work, uploaded));
    CHECK(cudaStreamWaitEvent(work, downloaded[set]));
    cube<<<chunk / 256, 256, 0, work>>>(in[set], out[set]);
    CHECK(cudaEventRecord(computed[set], work));
    CHECK(cudaStreamWaitEvent(down, computed[set]));
    CHECK(cudaMemcpyAsync(results + c * chunk, out[set], chunk * sizeof(long long), cudaMemcpyDeviceToHost, down));
    CHECK(cudaEventRecord(downloaded[set], down));
    CHECK(cudaLaunchHostFunc(down, add_chunk, &totals));
  }
  CHECK(cudaEventRecord(stop, down));
  CHECK(cudaStreamAddCallback(down, announce, &totals, 0));
  totals.ended.get_future().wait();

  for (int c = 0; c < chunks; ++c) {
    double expected = 0;
    for (int i = 0; i < chunk; ++i) expected += std::pow(input[c * chunk + i], 3);
    show("chunk", totals.sums.at(c), expected);
  }
  while (cudaStreamQuery(down) == cudaErrorNotReady) {
  }
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  show("took time", milliseconds > 0, 1);
  for (void* memory : std::initializer_list<void*>{in[0], in[1], out[0], out[1]}) CHECK(cudaFree(memory));
  CHECK(cudaFreeHost(input));
  CHECK(cudaFreeHost(results));
}
