// A sum in managed memory is never set to zero, which a GPU's fresh pages hide.
// expect: uninitialized
__global__ void add_up(const int* x, int* sum) {
  atomicAdd(sum, x[threadIdx.x]);  // <-
}

int main() {
  int *x, *sum;
  cudaMallocManaged(&x, 32 * sizeof(int));
  cudaMallocManaged(&sum, sizeof(int));
  for (int i = 0; i < 32; ++i) x[i] = i;
  add_up<<<1, 32>>>(x, sum);
  cudaDeviceSynchronize();
}
