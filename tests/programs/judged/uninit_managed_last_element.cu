// The host's loop stops one short of the end of a large managed array, which a kernel only reads.
// expect: uninitialized
// seeds: 1
__global__ void count_set(const int* flags, int* count) {
  if (flags[blockIdx.x * blockDim.x + threadIdx.x] != 0) atomicAdd(count, 1);  // <-
}

int main() {
  const int n = 1 << 19;
  int *flags, *count;
  cudaMallocManaged(&flags, n * sizeof(int));
  cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  for (int i = 0; i < n - 1; ++i) flags[i] = 0;
  count_set<<<n / 256, 256>>>(flags, count);
  cudaDeviceSynchronize();
}
