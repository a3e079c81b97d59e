// Half of a pinned staging buffer is filled, all of it is uploaded, and a kernel computes with all of it.
// expect: uninitialized
__global__ void twice(float* x) {
  x[threadIdx.x] *= 2;  // <-
}

int main() {
  const int n = 64;
  float *staging, *x;
  cudaMallocHost(&staging, n * sizeof(float));
  cudaMalloc(&x, n * sizeof(float));
  for (int i = 0; i < n / 2; ++i) staging[i] = i;
  cudaMemcpyAsync(x, staging, n * sizeof(float), cudaMemcpyHostToDevice);
  twice<<<1, n>>>(x);
  cudaDeviceSynchronize();
}
