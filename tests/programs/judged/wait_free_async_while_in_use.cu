// cudaFreeAsync on one stream frees memory that a kernel on another stream may still be using.
// expect: missing-wait
__global__ void fill(int* x) { x[threadIdx.x] = threadIdx.x; }

int main() {
  int* x;
  cudaStream_t owner, worker;
  cudaStreamCreateWithFlags(&owner, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&worker, cudaStreamNonBlocking);
  cudaMallocAsync(&x, 64 * sizeof(int), owner);
  cudaStreamSynchronize(owner);

  fill<<<1, 64, 0, worker>>>(x);  // <-
  cudaFreeAsync(x, owner);        // <-
  cudaDeviceSynchronize();
}
