// An ordinary CUDA program, which knows nothing of simgpu. It reverses as many numbers as its argument says.
#include <cstdio>
#include <cstdlib>

__global__ void reverse(int* numbers) {
  __shared__ int tile[256];
  tile[threadIdx.x] = numbers[threadIdx.x];
  __syncthreads();
  numbers[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

int main(int count, char** words) {
  const int n = count > 1 ? std::atoi(words[1]) : 256;
  int* numbers = nullptr;
  if (cudaMallocManaged(&numbers, n * sizeof(int)) != cudaSuccess) return 1;
  for (int i = 0; i < n; ++i) numbers[i] = i;
  reverse<<<1, n>>>(numbers);
  if (cudaDeviceSynchronize() != cudaSuccess || numbers[0] != n - 1) return 1;
  cudaFree(numbers);
  std::puts("reversed");
}
