// A tutorial's first program: C style, with no include but the C library's.
#include <stdio.h>

__global__ void add(const float* a, const float* b, float* sum, int n) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
  if (i == n - 1) printf("the last thread is %d of block %d\n", threadIdx.x, blockIdx.x);
}

int main(void) {
  int n = 50000;
  size_t size = n * sizeof(float);
  float *a = (float*)malloc(size), *b = (float*)malloc(size), *sum = (float*)malloc(size);
  for (int i = 0; i < n; ++i) {
    a[i] = i * 0.5f;
    b[i] = n - i;
  }
  float *d_a, *d_b, *d_sum;
  cudaMalloc((void**)&d_a, size);
  cudaMalloc((void**)&d_b, size);
  cudaMalloc((void**)&d_sum, size);
  cudaMemcpy(d_a, a, size, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, size, cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_sum, n);
  cudaDeviceSynchronize();
  cudaMemcpy(sum, d_sum, size, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += sum[i] != a[i] + b[i];
  printf("%d wrong, the last is %.1f: %s\n", wrong, sum[n - 1], cudaGetErrorString(cudaGetLastError()));
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_sum);
  free(a);
  free(b);
  free(sum);
  return wrong != 0;
}
