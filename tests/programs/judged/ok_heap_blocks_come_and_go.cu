// Far more blocks than the heap holds are made and freed, by objects with virtual destructors and by other threads.
// expect: clean
// seeds: 2
#include <cstdint>
#include <cstdio>

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Row : Shape {
  __device__ explicit Row(int length) : length(length), cells(new int[length]) {
    for (int i = 0; i < length; ++i) cells[i] = 1;
  }
  __device__ ~Row() override { delete[] cells; }
  __device__ int area() const override { return cells[length - 1] * length * (uintptr_t(cells) % 16 == 0); }
  int length, *cells;
};

__global__ void churn(int* total) {
  __shared__ Shape* shapes[32];
  for (int round = 0; round < 20; ++round) {
    shapes[threadIdx.x] = new Row(1 + (round + threadIdx.x) % 32 * 8);
    __syncthreads();
    atomicAdd(total, shapes[31 - threadIdx.x]->area());
    delete shapes[31 - threadIdx.x];
    __syncthreads();
  }
  free(nullptr);
}

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  churn<<<40, 32>>>(total);
  if (cudaDeviceSynchronize() == cudaSuccess && *total == 40 * 20 * (32 + 8 * 496)) std::puts("ok");
}
