// A program with a race, a missing wait and wasted traffic. With an argument it has none of the first two.
#include <cstdio>

__global__ void smooth(float* cells, int n, bool in_place) {
  const int i = threadIdx.x;
  if (n < 0) {
    printf("no cells\n");
    return;
  }
  if (in_place && i + 1 < n) cells[i] = (cells[i] + cells[i + 1]) / 2;
}

__global__ void first_column(const float* rows, float* column, int width) {
  column[threadIdx.x] = rows[threadIdx.x * width];
}

int main(int count, char**) {
  const bool is_faulty = count == 1;
  float *rows, *column;
  cudaMalloc(&rows, 32 * 32 * sizeof(float));
  cudaMalloc(&column, 32 * sizeof(float));
  cudaMemset(rows, 0, 32 * 32 * sizeof(float));
  cudaMemset(column, 0, 32 * sizeof(float));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  first_column<<<1, 32, 0, streams[0]>>>(rows, column, 32);
  smooth<<<1, 32, 0, streams[is_faulty]>>>(column, 32, is_faulty);
  return cudaDeviceSynchronize();
}
