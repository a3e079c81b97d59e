// Many streams hand a buffer on by events, and a last one writes it with no wait.
// expect: missing-wait
// seeds: 2
__global__ void bump(int* x) { ++*x; }

int main() {
  int* x;
  cudaMalloc(&x, sizeof(int));
  cudaMemset(x, 0, sizeof(int));
  cudaDeviceSynchronize();
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  cudaStream_t stream;
  for (int i = 0; i < 200; ++i) {
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamWaitEvent(stream, done);
    bump<<<1, 1, 0, stream>>>(x);
    cudaEventRecord(done, stream);
  }
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  bump<<<1, 1, 0, stream>>>(x);  // <-
  cudaDeviceSynchronize();
}
